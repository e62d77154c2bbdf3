package proc

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/kit/kit/plugins/sdk/shell"
)

// This file starts on Windows what kits write for a POSIX system.

var errNoShell = errors.New("it is written for sh, and this machine has none: install Git for Windows, " +
	"or set CLAUDE_CODE_GIT_BASH_PATH to its bash.exe")

func command(ctx context.Context, c Command) (*exec.Cmd, error) {
	if len(c.Argv) > 0 {
		return program(ctx, c.Argv, c.Dir)
	}
	if sh := findShell(); sh != "" {
		return inShell(ctx, sh, c.Shell), nil
	}
	// cmd would give the line another meaning, so only one that needs no shell can run.
	words := plainWords(c.Shell, append(os.Environ(), c.Env...))
	if len(words) == 0 {
		return nil, errNoShell
	}
	return program(ctx, words, c.Dir)
}

func newCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

// findShell returns the bash of Git for Windows, another sh, or "". It looks where Claude Code does, since Git's
// installer puts no shell on the PATH, and the bash that is there is that of WSL.
func findShell() string {
	candidates := []string{os.Getenv("CLAUDE_CODE_GIT_BASH_PATH")}
	if git, err := exec.LookPath("git"); err == nil {
		// It lies in the folder cmd of Git's own, or in mingw64\bin.
		candidates = append(candidates,
			filepath.Join(git, `..\..\bin\bash.exe`), filepath.Join(git, `..\..\..\bin\bash.exe`))
	}
	for _, programs := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		candidates = append(candidates, filepath.Join(os.Getenv(programs), `Git\bin\bash.exe`))
	}
	for _, candidate := range candidates {
		if filepath.IsAbs(candidate) && isFile(candidate) {
			return candidate
		}
	}
	if sh, err := exec.LookPath("sh"); err == nil {
		return sh
	}
	return ""
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// inShell passes the line in a variable, since that bash reads backslashes and globs in its arguments in its own way.
func inShell(ctx context.Context, sh, line string) *exec.Cmd {
	cmd := newCommand(ctx, sh, "-c", `eval "unset KIT_LINE; $KIT_LINE"`)
	cmd.Env = append(os.Environ(), "KIT_LINE="+line)
	return cmd
}

// plainWords returns the words of a line that only starts one program, or nil if it takes a shell to do what it says.
func plainWords(line string, environment []string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || call.Assigns != nil || statement.Redirs != nil || statement.Negated || statement.Background {
		return nil
	}
	// The expansion fails where a word holds a command or a glob.
	words, err := expand.Fields(&expand.Config{
		Env:       expand.ListEnviron(environment...),
		ReadDir2:  func(string) ([]os.DirEntry, error) { return nil, errNoShell },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errNoShell },
	}, call.Args...)
	if err != nil {
		return nil
	}
	return words
}

// program starts an executable directly, a batch file through cmd, and any other file as a script.
func program(ctx context.Context, argv []string, dir string) (*exec.Cmd, error) {
	file, err := locate(argv[0], dir)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".exe", ".com":
		return newCommand(ctx, file, argv[1:]...), nil
	case ".cmd", ".bat":
		return batch(ctx, file, argv[1:])
	}
	sh := findShell()
	if sh == "" {
		return nil, errNoShell
	}
	// The shell reads the script's first line, and starts the interpreter that it names.
	return inShell(ctx, sh, shell.Join(append([]string{filepath.ToSlash(file)}, argv[1:]...))), nil
}

// locate finds a program as Windows does, or else a script without an extension as sh does.
func locate(name, dir string) (string, error) {
	var scripts []string
	if filepath.Base(name) == name {
		for _, folder := range slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isRelative) {
			scripts = append(scripts, filepath.Join(folder, name))
		}
	} else {
		if isRelative(name) {
			name, _ = filepath.Abs(filepath.Join(dir, name)) // Without a current folder, nothing is found.
		}
		scripts = []string{name}
	}
	file, err := exec.LookPath(name)
	if err == nil {
		return file, nil
	}
	if at := slices.IndexFunc(scripts, isFile); at >= 0 {
		return scripts[at], nil
	}
	return "", err
}

func isRelative(name string) bool { return !filepath.IsAbs(name) }

// batch gives a batch file its arguments as text. cmd reads the line first, and knows nothing of Go's quoting.
func batch(ctx context.Context, file string, args []string) (*exec.Cmd, error) {
	line := quoteForCmd(filepath.Clean(file))
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return nil, errors.New(file + " is a batch file, which cannot take an argument with a line break")
		}
		line += " " + quoteForCmd(arg)
	}
	cmd := newCommand(ctx, filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "cmd.exe"))
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + line + `"`
	cmd.Env = append(os.Environ(), "KIT_PERCENT=%")
	return cmd, nil
}

// quoteForCmd makes one word that both cmd and the program behind the batch file read as the text.
func quoteForCmd(text string) string {
	const plain = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/@`
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	// A doubled quote keeps cmd inside the quotes. The program halves the backslashes before a quote.
	pieces := strings.Split(text, `"`)
	for i, piece := range pieces {
		pieces[i] += piece[len(strings.TrimRight(piece, `\`)):]
	}
	// cmd expands variables within quotes too, but does not read their values again.
	return `"` + strings.ReplaceAll(strings.Join(pieces, `""`), "%", "%KIT_PERCENT%") + `"`
}
