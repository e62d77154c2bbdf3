package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/author/evals"
	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
)

func (a *app) testCommand() *cobra.Command {
	var options evals.Options
	cmd := &cobra.Command{
		Use:   "test [DIR]",
		Short: "Run a kit's evals",
		Long: "Run a kit's evals, each in a temporary folder, and exit with status 3 if one fails.\n" +
			"An eval can run any program with your rights, so test only a kit that you trust.",
		Example: "  kit test ./my-kit\n  kit test --run install --verbose",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringSliceVar(&options.Names, "run", nil, "run only the evals with this `NAME`; may be repeated")
	cmd.Flags().BoolVarP(&options.Verbose, "verbose", "v", false, "show each step and its output")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 5*time.Minute, "fail a script after this `TIME`")
	return define(a, cmd, func(args []string) (*evals.Report, error) {
		options.Dir = a.folderArg(args)
		return a.runEvals(options)
	}, func(p *term.Printer, r *evals.Report) {
		p.Linef("%s: %d passed, %d failed, %d skipped.", term.Bold.Of(r.Kit), r.Passed, r.Failed, r.Skipped)
	})
}

func (a *app) runEvals(options evals.Options) (*evals.Report, error) {
	if options.Timeout <= 0 {
		return nil, usageError{diag.Errorf("--timeout must be more than zero").WithFix("Give a time such as 90s.")}
	}
	machine, err := workspace.ThisMachine()
	if err != nil {
		return nil, err
	}
	options.Program, err = os.Executable()
	if err != nil {
		return nil, err
	}
	options.OnResult = func(result evals.Result) {
		if a.format != "json" {
			showEval(term.New(a.stdout), result)
		}
	}
	ctx, stop := interruptible(context.Background())
	defer stop()
	report, warnings, err := evals.Run(ctx, machine, options)
	a.report(warnings)
	return report, err
}

func showEval(p *term.Printer, r evals.Result) {
	switch r.Status {
	case script.Passed:
		p.Linef("%s  %s (%.1fs)", term.Green.Of("passed"), r.Name, r.Seconds)
	case script.Failed:
		p.Linef("%s  %s (%.1fs)", term.Red.Of("failed"), r.Name, r.Seconds)
	case script.Skipped:
		p.Linef("%s %s: %s", term.Yellow.Of("skipped"), r.Name, r.Reason)
	}
	for line := range strings.Lines(r.Output) {
		p.Text("    " + line)
	}
	if r.Status == script.Failed {
		place := diag.Position{File: r.File, Line: r.Line}
		p.Linef("  %s %s", term.Bold.Of(place.String()+":"), r.Reason)
	}
}

// workOnEval is all that the process does which `kit test` starts for a script.
func workOnEval() int {
	ctx, stop := interruptible(context.Background())
	defer stop()
	if err := evals.Work(ctx, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitFailed
	}
	return exitDone
}
