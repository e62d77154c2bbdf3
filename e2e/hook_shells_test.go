//go:build clients || windows

package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/e2e/program"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const answeringKit = `kit "guard" { name = "Guard" }

hook "refuse" {
  event   = "pre_tool"
  command = "echo 'Don’t, señor' >&2; exit 2"
}

hook "greet" {
  event   = "session_start"
  command = "echo 'Grüße'"
}
`

// entryPattern matches a hook's command as a string of JSON or TOML.
var entryPattern = regexp.MustCompile(`"(?:kit hook |git -c )(?:[^"\\]|\\.)*"`)

// Each entry must answer in each shell as kit does without one, and let the call go on where kit is missing.
func TestHookEntriesInEachShell(t *testing.T) {
	for _, adapter := range builtin.All() {
		d := adapter.Describe()
		if d.HookSample == "" {
			continue
		}
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			u := activated(t, d)
			for _, entry := range u.entries() {
				for _, shell := range shellsFor(entry) {
					t.Run(shell[0], func(t *testing.T) { u.check(t, shell, entry) })
				}
			}
		})
	}
}

// shellsFor returns the shells that a client may give an entry to. cmd cannot turn a refusal into a status.
func shellsFor(entry string) [][]string {
	switch {
	case runtime.GOOS == "windows" && strings.Contains(entry, "grep"):
		return [][]string{{"sh", "-c"}}
	case runtime.GOOS == "windows":
		return [][]string{{"cmd", "/c"}}
	}
	return [][]string{{"sh", "-c"}, {"bash", "-c"}, {"zsh", "-fc"}, {"pwsh", "-NoProfile", "-Command"}}
}

// hookUser has a project and a home, in which one client has kit's hooks.
type hookUser struct {
	t            *testing.T
	top, payload string
}

func activated(t *testing.T, d sdk.Description) hookUser {
	u := hookUser{t, t.TempDir(), d.HookSample}
	for _, dir := range []string{"home", "project", "guard"} {
		if err := os.Mkdir(filepath.Join(u.top, dir), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(u.top, "guard", "kit.hcl"), []byte(answeringKit), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, scope := range []string{"--global=false", "--global"} {
		if out, status := u.run(true, program.Path, "install", "../guard", "--adapter", d.Name, scope); status != 0 {
			t.Fatal(out)
		}
	}
	return u
}

// run returns what a program prints as its answer, which is its error output if the status refuses.
func (u hookUser) run(hasKit bool, args ...string) (string, int) {
	bin := u.top
	if hasKit {
		bin = filepath.Dir(program.Path)
	}
	var stdout, stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = filepath.Join(u.top, "project"), strings.NewReader(u.payload)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Env = append(script.Environment(filepath.Join(u.top, "home"), bin), "LANG=C.UTF-8",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	if cmd.Run() != nil {
		return strings.TrimSpace(stderr.String()), cmd.ProcessState.ExitCode()
	}
	return strings.TrimSpace(stdout.String()), 0
}

// entries returns the commands in the client's files. A client that loads a script has none.
func (u hookUser) entries() (entries []string) {
	err := filepath.WalkDir(u.top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".js") || entry.Name() == "activation.json" {
			return err
		}
		text, err := os.ReadFile(name)
		for _, quoted := range entryPattern.FindAll(text, -1) {
			command, _ := textcodec.As[string](quoted)
			entries = append(entries, command)
		}
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func (u hookUser) check(t *testing.T, shell []string, entry string) {
	if _, err := exec.LookPath(shell[0]); err != nil {
		t.Fatal(err)
	}
	line := entry
	if shell[0] == "cmd" {
		// Go would escape the entry's quotes in an argument, and cmd knows no such escape.
		line = filepath.Join(u.top, "entry.cmd")
		if err := os.WriteFile(line, []byte("@"+entry), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, status := u.run(true, append(shell, line)...)
	without, statusWithout := u.run(false, append(shell, line)...)
	if strings.HasPrefix(entry, "git") {
		if got != "" || status != 0 || statusWithout != 0 || !json.Valid([]byte(without)) {
			t.Errorf("%s says %q with kit, and %q without", entry, got, without)
		}
		return
	}
	call, _, _ := strings.Cut(strings.Split(entry, ";")[0], "`")
	want, _ := u.run(true, append([]string{program.Path}, strings.Fields(call)[1:]...)...)
	wantedStatus := 0
	if strings.Contains(entry, "exit 2") && want != "" {
		wantedStatus = 2
	}
	if got != want || status != wantedStatus {
		t.Errorf("%s says %q with status %d, and kit itself %q", entry, got, status, want)
	}
	isProjectsGuard := strings.Contains(entry, "pre_tool") && strings.Count(call, "--") == 1
	if isProjectsGuard && !strings.Contains(got, "Don’t, señor") {
		t.Errorf("%s does not refuse: %q", entry, got)
	}
	if statusWithout == 2 || statusWithout == 0 && without != "" {
		t.Errorf("without kit, %s says %q with status %d", entry, without, statusWithout)
	}
}
