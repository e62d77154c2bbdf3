package proc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/kit/kit/plugins/sdk/shell"
)

// The test's own program prints its arguments when this variable is set, and as an error the line that it got.
const printsArguments = "KIT_TEST_PRINTS_ARGUMENTS"

func TestMain(m *testing.M) {
	if os.Getenv(printsArguments) != "" {
		fmt.Printf("%q", os.Args[1:])
		fmt.Fprint(os.Stderr, windows.UTF16PtrToString(windows.GetCommandLine()))
		return
	}
	m.Run()
}

func outputOf(t *testing.T, c Command) (string, Result, error) {
	var out bytes.Buffer
	c.Stdout, c.Env = &out, append(c.Env, printsArguments+"=1", "WORD=a b")
	result, err := Run(t.Context(), c)
	return out.String(), result, err
}

func write(t *testing.T, name, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o777)); err != nil {
		t.Fatal(err)
	}
}

// withoutShell leaves nothing of Git to be found.
func withoutShell(t *testing.T) {
	for _, name := range []string{"PATH", "ProgramFiles", "ProgramFiles(x86)", "CLAUDE_CODE_GIT_BASH_PATH"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestABatchFileGetsItsArgumentsAsText(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b")
	write(t, filepath.Join(dir, "npx.cmd"), `@"`+os.Args[0]+`" %*`+"\r\n")
	t.Setenv("PATH", dir)
	for _, arg := range []string{
		"-y", "", "a b", "https://example.com/?a=1&echo=2", "a|b>c<d", "^(x)", `C:\dir\`, "!WORD!",
		"%WORD%", "100%",
	} {
		out, _, err := outputOf(t, Command{Argv: []string{"npx", arg, "last"}, Dir: dir})
		if want := fmt.Sprintf("%q", []string{arg, "last"}); out != want || err != nil {
			t.Errorf("got %s and %v, want %s", out, err, want)
		}
	}
	// Node and the C library read a doubled quote as one. Go's own programs then leave the quotes.
	var line bytes.Buffer
	_, _, err := outputOf(t, Command{Argv: []string{"npx", `say "a & b\"`}, Stderr: &line})
	if !strings.HasSuffix(line.String(), ` "say ""a & b\\"""`) || err != nil {
		t.Errorf("the program got %s, %v", &line, err)
	}
	if _, result, err := outputOf(t, Command{Argv: []string{"npx", "a\nb"}}); err == nil || !result.DidNotStart() {
		t.Errorf("a line break gave %+v, %v", result, err)
	}
}

func TestWithoutAShellOnlyAPlainLineRuns(t *testing.T) {
	withoutShell(t)
	self := shell.Quote(os.Args[0])
	if out, _, err := outputOf(t, Command{Shell: self + ` 'x&y' "$WORD"`}); out != `["x&y" "a b"]` || err != nil {
		t.Errorf("got %s, %v", out, err)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "guard.sh"), "#!/bin/sh\nexit 2\n")
	for _, line := range []string{
		"./guard.sh", self + "\nexit 2", self + " && " + self, self + " >out", self + " $(date)", self + " *.go",
		"A=1 " + self, "! " + self,
	} {
		out, result, err := outputOf(t, Command{Shell: line, Dir: dir})
		if out != "" || !result.DidNotStart() || !errors.Is(err, errNoShell) {
			t.Errorf("%s gave %q, %+v, %v", line, out, result, err)
		}
	}
	if _, result, err := outputOf(t, Command{Shell: "no-such-runner test"}); err == nil || result.Status != NotFound {
		t.Errorf("a missing program gave %+v, %v", result, err)
	}
}

func TestGitsShellIsFoundOffThePath(t *testing.T) {
	for _, onPath := range []string{`cmd`, `mingw64\bin`, `elsewhere\and\deeper`} {
		withoutShell(t)
		git := filepath.Join(t.TempDir(), "Git")
		bash := filepath.Join(git, "bin", "bash.exe")
		write(t, bash, "")
		write(t, filepath.Join(git, onPath, "git.exe"), "")
		// The bash on the PATH is that of WSL.
		system32 := t.TempDir()
		write(t, filepath.Join(system32, "bash.exe"), "")
		t.Setenv("PATH", system32+";"+filepath.Join(git, onPath))
		if strings.HasPrefix(onPath, "elsewhere") {
			t.Setenv("ProgramFiles", filepath.Dir(git))
		}
		if got := findShell(); got != bash {
			t.Errorf("with git in %s, the shell is %q", onPath, got)
		}
	}
}

// Under Wine, KIT_TEST_BASH names the real bash, which can run only its own commands there.
func TestALineReachesBashAsItIsWritten(t *testing.T) {
	t.Setenv("CLAUDE_CODE_GIT_BASH_PATH", cmp.Or(os.Getenv("KIT_TEST_BASH"), findShell()))
	const text = `a\\b \" * {x,y} %WORD% é`
	out, result, err := outputOf(t, Command{Shell: "printf '%s|' '" + text + `' "$WORD" "$KIT_LINE"` + "\nexit 2"})
	if out != text+"|a b||" || result.Status != 2 || err != nil {
		t.Errorf("got %q, %+v, %v", out, result, err)
	}
}

func TestAScriptIsStartedByTheShell(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b")
	write(t, filepath.Join(dir, "hooks", "guard"), "#!/bin/sh\nprintf '%s|' \"$@\"\nexit 2\n")
	out, result, err := outputOf(t, Command{Argv: []string{"hooks/guard", "$(date) & 'x'", ""}, Dir: dir})
	if out != "$(date) & 'x'||" || result.Status != 2 || err != nil {
		t.Errorf("got %q, %+v, %v", out, result, err)
	}
}
