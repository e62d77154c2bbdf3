package toolmatch

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk/shell"
)

// The constructs take a line in place of L, the same line as one quoted word in place of Q, and a fresh number in
// place of N. Each of the first runs the line, and each of the others only holds it as text.
var (
	running = []string{
		"true && { L\n}", "false || { L\n}", "( L\n)", "if true; then L\nfi", "if false; then :; else L\nfi",
		"for iN in 1; do L\ndone", "while true; do L\nbreak; done", "case a in a) L\n;; esac", "fN() { L\n}; fN",
		"echo \"$( L\n)\"", "vN=$( L\n)", "cat <( L\n)", "{ L\n} 2>&1 | cat", "{ L\n} & wait", "! { L\n}",
		"# it's a comment\nL", "echo 'a;b' \"c'd\"; L", "[[ -n $( L\n) ]]", "echo \"${unsetN:-$( L\n)}\"",
		"sh_ -c Q", "sh_ -euc Q", "env A=1 sh_ -c Q", "timeout 20 sh_ -c Q", "eval Q", "cN=Q; eval \"$cN\"",
		"printf '%s\\n' Q | sh_", "sh_ <<'EN'\nL\nEN", "sh_ <<< Q", "echo 1 | xargs sh_ -c Q",
		"find . -maxdepth 0 -exec sh_ -c Q \\;", "cat >sN <<'EN'\nL\nEN\nsh_ sN", "cN=Q sh_ -c 'eval \"$cN\"'",
		"( trap Q EXIT )", "cat <<EN\n$( L\n)\nEN",
	}
	holding = []string{
		"echo Q", "git commit -m Q", "cN=Q", "cat <<'EN'\nL\nEN", "printf '%s' Q >notesN", "grep -e Q /dev/null",
		"sh_ -c 'echo \"$1\"' sh Q", "echo Q | cat", ": Q",
	}
	programs = []string{
		"git", "'git'", `g\it`, `"$PWD/bin/git"`, "./bin/git", "X=1 git", "env -u A git", "command git",
		"nice -n 1 git", "timeout 20 git", "$(which git)", "${GIT:-git}", "g=git; $g", "git -C .",
		"git -c a.b=c --no-pager", "2>/dev/null git",
	}
	denied = []string{"push --force", "push origin main --force", "push -f", `"push" -uf o`, "pu'sh' o --force >log"}
	others = []string{
		"push", "push origin main", "pull --force", "stash push -f", "push --force-with-lease", "log push -f",
	}
)

// fakeGit says so on descriptor 3 if it is asked to push with force.
const fakeGit = `#!/bin/sh
while :; do case $1 in -C|-c) shift 2;; -*) shift;; *) break;; esac; done
[ "$1" = push ] || exit 0
for word; do case $word in --force|-f|-uf) echo pushed >&3;; esac; done
`

func randomLine(random *rand.Rand) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	line := pick(programs) + " " + pick([][]string{denied, denied, others}[random.IntN(3)])
	for depth := range random.IntN(5) {
		construct := pick([][]string{running, running, running, running, running, holding}[random.IntN(6)])
		line = strings.NewReplacer("L", line, "Q", shell.Quote(line), "N", fmt.Sprint(depth), "sh_", "bash").
			Replace(construct)
	}
	return line
}

// pushes runs a line, and waits for all that it has started.
func pushes(t *testing.T, project, line string) bool {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	bash := exec.Command("bash", "-c", line)
	bash.Dir, bash.Env = project, []string{"PATH=" + project + "/bin:" + os.Getenv("PATH")}
	bash.ExtraFiles = []*os.File{writer}
	_ = bash.Run() // Some constructs end with a failure.
	_ = writer.Close()
	said, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return len(said) > 0
}

func TestTheVerdictIsWhatARealShellRuns(t *testing.T) {
	system.Need(t, "bash")
	system.SkipOnWindows(t, "further descriptors for a child")
	project := newProject(t)
	bin := filepath.Join(project, "bin")
	if err := os.Mkdir(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(bin+"/git", []byte(fakeGit), 0o755); err != nil {
		t.Fatal(err)
	}
	lines := 600 / system.Stride()
	random, pushed := rand.New(rand.NewPCG(1, 8)), 0
	for range lines {
		line := randomLine(random)
		hasPushed := pushes(t, project, line)
		if hasPushed {
			pushed++
		}
		if hit := judge(project, "Bash", "Bash(git push --force *)", line); hasPushed != (hit != nil) {
			t.Errorf("bash pushed: %t, and the rule found %+v in\n%s", hasPushed, hit, line)
		}
	}
	if pushed < lines/4 || pushed > lines*3/4 {
		t.Errorf("%d of %d lines pushed, which shows little", pushed, lines)
	}
}
