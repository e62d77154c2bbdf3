package treehash

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/kit/kit/e2e/platforms/system"
)

// project is a folder that tests change with shell lines.
type project struct {
	t   testing.TB
	dir string
}

func newProject(t testing.TB, setup string) project {
	dir := t.TempDir()
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": filepath.Dir(dir),
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		t.Setenv(name, value)
	}
	p := project{t, dir}
	p.run(setup)
	return p
}

func (p project) run(line string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (p project) sum(watch ...string) string {
	p.t.Helper()
	tree := Tree{Dir: p.dir, Cache: filepath.Join(p.dir, local, "cache")}
	snapshot, err := tree.Scan(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	sum, err := snapshot.Sum(p.t.Context(), watch)
	if err != nil {
		p.t.Fatal(err)
	}
	return sum
}

func (p project) want(change bool, line string, watch ...string) {
	p.t.Helper()
	before := p.sum(watch...)
	p.run(line)
	if (p.sum(watch...) != before) != change {
		p.t.Errorf("%s: the hash changed = %t", line, !change)
	}
}

const (
	local  = ".kit/local"
	commit = "git add -A; git commit -qm x;"
)

var files = "mkdir -p src .kit/local; echo a >src/a; echo b >b; echo build >.gitignore;" + onUnix("ln -s b link;")

// onUnix leaves out a line about links, modes or names that Windows does not have.
func onUnix(line string) string {
	if runtime.GOOS == "windows" {
		return ""
	}
	return line
}

func TestEveryChangeShows(t *testing.T) {
	for _, setup := range []string{files, files + "git init -q", files + "git init -q;" + commit} {
		p := newProject(t, setup)
		for _, line := range []string{
			"echo c >src/a", "echo d >src/a", onUnix("chmod +x b"), "mv b c", "rm src/a", onUnix("ln -sf c link"),
			": >empty", onUnix(`echo 1 >'"odd
name\'`), onUnix("echo 2 >./?odd*"), "rm c; mkdir c; echo x >c/inner", "echo y >c/inner",
		} {
			p.want(line != "", line)
		}
		p.want(false, "touch empty; mkdir hollow; echo x >.kit/local/state")
	}
}

func TestGitsOwnWorkDoesNotShow(t *testing.T) {
	p := newProject(t, files+`git init -q; git config core.autocrlf true; printf 'x\r\n' >crlf; chmod +x b`)
	for _, line := range []string{
		"git add -N .", "git add -A", commit, "git checkout -qb other",
		"mkdir build; echo x >build/out", "git rm -q --cached b",
	} {
		p.want(false, line)
	}
	p.run("rm src/a")
	p.want(false, commit)
}

func TestWhatGitIsToldToOverlookShows(t *testing.T) {
	p := newProject(t, files+"git init -q;"+commit+
		"git update-index --assume-unchanged b; git update-index --skip-worktree src/a")
	p.want(true, "echo more >>b")
	p.want(true, "echo more >>src/a")
}

func TestInnerRepositoriesShow(t *testing.T) {
	p := newProject(t, files+"git init -q; git init -q inner; cd inner; echo x >x;"+commit)
	p.want(true, "echo y >inner/x")
	p.want(false, "git add inner")
	p.want(true, "echo z >inner/x")
}

func TestWorkspaceWithinARepository(t *testing.T) {
	p := newProject(t, files+"mkdir build; echo x >build/x; git init -q;"+commit)
	inner, ignored := project{t, p.dir + "/src"}, project{t, p.dir + "/build"}
	inner.want(true, "echo more >>a")
	inner.want(false, commit)
	inner.want(true, "echo more >>../b")
	inner.want(false, "echo more >>../b", "a")
	ignored.want(true, "echo more >>x")
}

func TestHashingLeavesTheRepositoryAlone(t *testing.T) {
	const listing = "find .git -type f -exec cksum {} + | sort"
	p := newProject(t, files+"git init -q;"+commit+"touch -t 200001010000 b; echo new >new; echo more >>src/a")
	before := p.run(listing)
	p.sum()
	if p.run(listing) != before {
		t.Error(".git has changed")
	}
}

func TestWatch(t *testing.T) {
	for _, setup := range []string{files, files + "git init -q;" + commit} {
		p := newProject(t, setup+"mkdir build; echo x >build/out")
		for _, glob := range []string{"src", "src/**", "**/a"} {
			p.want(false, "echo more >>b", glob)
			p.want(true, "echo more >>src/a", glob)
		}
		for _, glob := range []string{"build", "build/out", "build/*", "**/out"} {
			p.want(false, "echo more >>b", "src", glob)
			p.want(true, "echo more >>build/out", "src", glob)
		}
		p.want(true, "echo more >>b", "misspelt/**")
	}
}

func TestWatchFollowsALink(t *testing.T) {
	system.SkipOnWindows(t, "shell that makes links")
	p := newProject(t, files+"ln -s src lib; git init -q;"+commit)
	p.want(true, "echo more >>src/a", "lib")
	p.want(true, "echo more >>src/a", "lib/**")
	p.want(true, "echo more >>b", "link")
	p.want(false, "echo more >>b", "lib")
}

func TestWhatGitWouldConvertShows(t *testing.T) {
	p := newProject(t, files+"echo '* text=auto' >.gitattributes; git init -q;"+commit)
	p.want(true, `printf 'b\r\n' >b`)
}

func TestSavedRunsAndRunnersCachesDoNotShow(t *testing.T) {
	for _, setup := range []string{files, files + "git init -q"} {
		p := newProject(t, setup)
		p.want(false, "mkdir -p .kit/runs/a src/__pycache__; echo x >.kit/runs/a/log; echo x >src/__pycache__/a.pyc")
	}
}

func TestEditThatKeepsSizeAndTimeShows(t *testing.T) {
	const old = "touch -t 200001010000 b;"
	plain := newProject(t, files+old)
	tracked := newProject(t, files+old+
		"git init -q; git config core.trustctime false; git config core.checkStat minimal;"+commit)
	time.Sleep(2100 * time.Millisecond) // git compares whole seconds, and the cache takes only settled files
	plain.sum()
	plain.run("test -s " + local + "/cache")
	plain.want(false, "true")
	plain.want(true, "echo c >b;"+old)
	tracked.want(true, "echo c >b;"+old)
}

func BenchmarkSumOf100000Files(b *testing.B) {
	p := newProject(b, "mkdir -p "+local)
	for i := range 100_000 {
		name := fmt.Sprintf("%s/%d/%d.txt", p.dir, i/100, i)
		if i%100 == 0 {
			_ = os.Mkdir(filepath.Dir(name), 0o777) // a failure shows on the next line
		}
		if err := os.WriteFile(name, fmt.Appendf(nil, "%1000d", i%500), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	measure := func(b *testing.B) {
		for p.sum(); b.Loop(); {
			p.sum()
		}
	}
	time.Sleep(2 * time.Second)
	b.Run("plain", measure)
	p.run("git init -q; git config gc.auto 0;" + commit + "echo more >>1/100.txt")
	b.Run("git", measure)
}
