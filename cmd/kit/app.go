package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dest, format string
	global       bool

	status int
	diags  diag.List
	// results holds the type of each command's JSON output, from which its schema is made.
	results map[*cobra.Command]reflect.Type
}

// usageError is a wrong call, which exits with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// refusal is a result in which a check may have said no, which exits with status 3.
type refusal interface{ Refused() bool }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, results: map[*cobra.Command]reflect.Type{}}
	root := a.root()
	root.SetArgs(args)
	if cmd, err := root.ExecuteC(); err != nil {
		// The flags may not have been parsed as far as --format.
		if i := slices.Index(args, "--format"); slices.Contains(args, "--format=json") || i >= 0 && i+1 < len(args) && args[i+1] == "json" {
			a.format = "json"
		}
		a.finish(nil, usageError{wrongCall(cmd, err)})
	}
	return a.status
}

// define completes a command: do makes its result, and show prints that for
// people. With --format json the result is printed as it is, so it is a struct.
func define[R any](a *app, cmd *cobra.Command, do func(args []string) (*R, error), show func(*term.Printer, *R)) *cobra.Command {
	a.results[cmd] = reflect.TypeFor[R]()
	cmd.Run = func(_ *cobra.Command, args []string) {
		result, err := do(args)
		if result == nil {
			a.finish(nil, err)
			return
		}
		a.finish(result, err)
		if a.format != "json" {
			show(term.New(a.stdout), result)
		}
	}
	return cmd
}

// report notes diagnostics that do not end the command.
func (a *app) report(diags diag.List) { a.diags.Add(diags...) }

// finish prints the diagnostics, and the result if it is wanted as JSON, and sets the exit status.
func (a *app) finish(result any, err error) {
	diags := append(a.diags, diag.From(err)...).Sorted()
	check, isCheck := result.(refusal)
	switch _, wrongCall := errors.AsType[usageError](err); {
	case wrongCall:
		a.status = exitUsage
	case err != nil:
		a.status = exitFailed
	case isCheck && check.Refused():
		a.status = exitRefused
	}
	term.New(a.stderr).Diagnostics(diags)
	if a.format != "json" {
		return
	}
	if err := writeJSON(a.stdout, outcome{a.status == exitDone, diags.Only(diag.Warning), diags.Only(diag.Error)}, result); err != nil {
		fmt.Fprintln(a.stderr, "error:", err)
		a.status = exitFailed
	}
}

// outcome is the part that every JSON output has.
type outcome struct {
	OK       bool      `json:"ok"`
	Warnings diag.List `json:"warnings"`
	Errors   diag.List `json:"errors"`
}

// writeJSON prints one object with the fields of both.
func writeJSON(out io.Writer, common outcome, result any) error {
	var object bytes.Buffer
	encoder := json.NewEncoder(&object)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if result != nil {
		if err := encoder.Encode(result); err != nil {
			return err
		}
	}
	fields := bytes.TrimRight(bytes.Clone(object.Bytes()), "\n")
	object.Reset()
	if err := encoder.Encode(common); err != nil {
		return err
	}
	if len(fields) <= len("{}") {
		_, err := object.WriteTo(out)
		return err
	}
	_, err := out.Write(slices.Concat(fields[:len(fields)-len("\n}")], []byte(","), object.Bytes()[1:]))
	return err
}

// workspace opens the workspace that the flags name.
func (a *app) workspace() (*workspace.Workspace, error) {
	machine, err := workspace.ThisMachine()
	switch {
	case err != nil:
		return nil, err
	case a.global && a.dest != "":
		return nil, usageError{diag.Errorf("--global and --dest name two different places").WithFix("Use one of them.")}
	case a.global:
		return workspace.Global(machine)
	}
	return workspace.Find(machine, a.dest)
}

// inWorkspace adapts a command's work that needs the workspace.
func inWorkspace[R any](a *app, do func(w *workspace.Workspace, args []string) (*R, error)) func([]string) (*R, error) {
	return func(args []string) (*R, error) {
		w, err := a.workspace()
		if err != nil {
			return nil, err
		}
		return do(w, args)
	}
}

// interactive reports whether there is a person to ask.
func (a *app) interactive() bool {
	return a.format != "json" && term.IsTerminal(a.stdin) && term.IsTerminal(a.stderr)
}
