// Standin gives the tests under Wine the shell and the commands that Git for Windows has. It is whichever of those its
// file is named. Git's own bash runs under Wine too, but cannot start a program once it has forked.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

func main() {
	var err error
	switch name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); name {
	case "standin":
		err = serve()
	case "sh", "bash":
		err = shell(os.Args[1:])
	default:
		dir, _ := os.Getwd() // The command fails if there is none.
		err = runOnLinux(append([]string{name}, os.Args[1:]...), dir, os.Stdin, os.Stdout, os.Stderr)
	}
	if status, isStatus := errors.AsType[interp.ExitStatus](err); isStatus {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// shell runs "[-e] FILE ARG..." or "[-e] -c LINE NAME ARG...".
func shell(args []string) error {
	options, hasLine := []string{}, false
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		hasLine = hasLine || strings.Contains(args[0], "c")
		if option := strings.ReplaceAll(args[0], "c", ""); option != "-" {
			options = append(options, option)
		}
	}
	if len(args) == 0 {
		return errors.New("no script is named")
	}
	text, name, args := args[0], args[0], args[1:]
	// Git doubles each backslash for the shell that it comes with, which halves them again.
	if os.Getenv("GIT_EXEC_PATH") != "" {
		text = strings.ReplaceAll(text, `\\`, `\`)
	}
	switch {
	case !hasLine:
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		text = string(content)
	case len(args) > 0:
		name, args = args[0], args[1:]
	default:
		name = "sh"
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(text), name)
	if err != nil {
		return err
	}
	runner, err := interp.New(interp.StdIO(os.Stdin, os.Stdout, os.Stderr), interp.ExecHandlers(runScripts),
		interp.CallHandler(mend),
		interp.Env(environment()), interp.Params(append(append(options, "--"), args...)...))
	if err != nil {
		return err
	}
	return runner.Run(context.Background(), script)
}

// environment has the shell's own commands on the PATH, as Git's has.
func environment() expand.Environ {
	self, _ := os.Executable() // Without it, only the PATH is searched.
	own := filepath.Join(self, "..", "..", "usr", "bin")
	path := os.Getenv("PATH") + string(os.PathListSeparator) + own
	return expand.ListEnviron(append(os.Environ(), "PATH="+path, fmt.Sprint("PPID=", os.Getppid()))...)
}

// mend does what the library does not: it keeps ${A+"$A"} one word, prints forward slashes for "pwd",
// and has "printf --", "cd --" and "kill -9 PID".
func mend(ctx context.Context, args []string) ([]string, error) {
	if len(args) == 2 && args[0] == "eval" {
		line, err := withQuotedAlternatives(args[1])
		return []string{"eval", line}, err
	}
	if len(args) > 1 && (args[0] == "printf" || args[0] == "cd") && args[1] == "--" {
		return slices.Delete(args, 1, 2), nil
	}
	if args[0] == "pwd" {
		return []string{"echo", filepath.ToSlash(interp.HandlerCtx(ctx).Dir)}, nil
	}
	if len(args) != 3 || args[0] != "kill" {
		return args, nil
	}
	pid, _ := strconv.Atoi(args[2]) // There is no process 0.
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	return []string{"true"}, err
}

func withQuotedAlternatives(line string) (string, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return "", err
	}
	for node := range syntax.Preorder(script) {
		word, isWord := node.(*syntax.Word)
		for i := 0; isWord && i < len(word.Parts); i++ {
			variable, isVariable := word.Parts[i].(*syntax.ParamExp)
			if isVariable && variable.Exp != nil && variable.Exp.Op == syntax.AlternateUnset {
				word.Parts[i] = &syntax.DblQuoted{Parts: []syntax.WordPart{variable}}
			}
		}
	}
	var mended strings.Builder
	err = syntax.NewPrinter().Print(&mended, script)
	return mended.String(), err
}

// runScripts gives a file to the shell if Windows cannot start it. It also spares each command the start of a process.
func runScripts(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		at := interp.HandlerCtx(ctx)
		if len(args) > 2 && args[0] == "env" && args[1] == "--" {
			return env(ctx, args[2:])
		}
		if slices.Contains(strings.Fields(commands), args[0]) {
			return runOnLinux(args, at.Dir, at.Stdin, at.Stdout, at.Stderr)
		}
		files := []string{args[0]}
		if !strings.ContainsAny(args[0], `/\`) {
			files = nil
			for _, dir := range filepath.SplitList(at.Env.Get("PATH").String()) {
				files = append(files, filepath.Join(dir, args[0]))
			}
		}
		for _, file := range files {
			if !filepath.IsAbs(file) {
				file = filepath.Join(at.Dir, file)
			}
			if isScript(file) {
				return next(ctx, append([]string{"sh", file}, args[1:]...))
			}
		}
		return next(ctx, args)
	}
}

// env runs what follows "env --": variables, and a program. Linux's could not start a program for Windows.
func env(ctx context.Context, args []string) error {
	at := interp.HandlerCtx(ctx)
	var variables []string
	for name, variable := range at.Env.Each {
		if variable.Exported {
			variables = append(variables, name+"="+variable.String())
		}
	}
	for ; len(args) > 1 && strings.Contains(args[0], "="); args = args[1:] {
		variables = append(variables, args[0])
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = at.Dir, variables, at.Stdin, at.Stdout, at.Stderr
	err := cmd.Run()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return interp.ExitStatus(exit.ExitCode())
	}
	return err
}

func isScript(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, err = file.Read(start)
	return err == nil && string(start) == "#!"
}
