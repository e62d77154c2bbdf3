package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/ask"
	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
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
	personal     bool

	// questions is made when it is first needed. See [app.asker].
	questions ask.Asker

	status int
	diags  diag.List
	// results holds the type of each command's JSON output, from which its schema is made.
	results map[*cobra.Command]reflect.Type
}

// usageError is a fault in the command line. It makes kit exit with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// refusal is a result in which a check may have said no, which exits with status 3.
type refusal interface{ Refused() bool }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, results: map[*cobra.Command]reflect.Type{}}
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err != nil {
		if asksForJSON(args) {
			a.format = "json"
		}
		a.finish(nil, usageError{explainUsage(cmd, err)})
	}
	return a.status
}

// asksForJSON looks for --format json in a command line that cobra may have given up on before that flag.
func asksForJSON(args []string) bool {
	if slices.Contains(args, "--format=json") {
		return true
	}
	i := slices.Index(args, "--format")
	return i >= 0 && i+1 < len(args) && args[i+1] == "json"
}

// work is what a command does: it makes a result from the command's arguments.
type work[R any] func(args []string) (*R, error)

// define completes a command: do makes its result, and show prints that for
// people. With --format json the result is printed as it is, so it is a struct.
func define[R any](a *app, cmd *cobra.Command, do work[R], show func(*term.Printer, *R)) *cobra.Command {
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
	diags := a.diagnosticsWith(err)
	term.New(a.stderr).Diagnostics(diags)
	check, isCheck := result.(refusal)
	_, isUsage := errors.AsType[usageError](err)
	_, isUnknownAdapter := errors.AsType[ops.UnknownAdapterError](err)
	switch {
	case isUsage || isUnknownAdapter:
		a.status = exitUsage
	case err != nil:
		a.status = exitFailed
	case isCheck && check.Refused():
		a.status = exitRefused
	}
	if a.format != "json" {
		return
	}
	common := outcome{OK: a.status == exitDone, Warnings: diags.Only(diag.Warning), Errors: diags.Only(diag.Error)}
	if err := writeJSON(a.stdout, common, result); err != nil {
		fmt.Fprintln(a.stderr, "error:", err)
		a.status = exitFailed
	}
}

// diagnosticsWith returns those so far and those of an error, in order, and with advice for the user's scope.
func (a *app) diagnosticsWith(err error) diag.List {
	diags := append(a.diags, diag.From(err)...).Sorted()
	for i := range diags {
		diags[i].Fix = a.inScope(diags[i].Fix)
	}
	return diags
}

// outcome is the part that every JSON output has.
type outcome struct {
	OK       bool      `json:"ok"`
	Warnings diag.List `json:"warnings"`
	Errors   diag.List `json:"errors"`
}

// writeJSON prints one object that has the result's fields, and then the common ones.
func writeJSON(out io.Writer, common outcome, result any) error {
	var object bytes.Buffer
	encoder := textcodec.NewJSONEncoder(&object)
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
	// The two objects become one when a comma takes the place of the braces between them.
	unclosed := bytes.TrimSuffix(fields, []byte("\n}"))
	unopened := bytes.TrimPrefix(object.Bytes(), []byte("{"))
	_, err := out.Write(slices.Concat(unclosed, []byte(","), unopened))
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
	case a.global && a.personal:
		return nil, usageError{diag.Errorf("--global and --personal name two different places").
			WithFix("Use --global for all your projects, and --personal for this one.")}
	case a.global:
		return workspace.Global(machine)
	}
	w, err := workspace.Find(machine, a.dest)
	if err != nil || !a.personal {
		return w, err
	}
	return w.Personal(), nil
}

// inWorkspace adapts a command's work that needs the workspace.
func inWorkspace[R any](a *app, do func(w *workspace.Workspace, args []string) (*R, error)) work[R] {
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

// inScope words advice for the scope that the user has chosen.
func (a *app) inScope(advice string) string {
	if a.personal {
		return workspace.PersonalAdvice(advice)
	}
	return workspace.Advice(a.scope(), advice)
}

// withPersonal lets a command, and those under it, work on the personal layer.
func (a *app) withPersonal(cmd *cobra.Command) *cobra.Command {
	const usage = "work on your own layer, which git ignores"
	cmd.PersistentFlags().BoolVar(&a.personal, "personal", false, usage)
	return cmd
}

func (a *app) scope() sdk.Scope {
	if a.global {
		return sdk.ScopeUser
	}
	return sdk.ScopeProject
}
