package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/manage"
	"github.com/kit/kit/core/proc"
	"github.com/kit/kit/core/term"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/kits"
)

// managed adapts a command's work that needs the manager. Ctrl-C ends its context.
func managed[R any](a *app, do func(ctx context.Context, m *manage.Manager, args []string) (*R, error)) func([]string) (*R, error) {
	return inWorkspace(a, func(w *workspace.Workspace, args []string) (*R, error) {
		ctx, stop := proc.Interruptible(context.Background())
		defer stop()
		options := hostOptions(w)
		adapters := host.New(options)
		defer adapters.Close()
		m := &manage.Manager{
			Workspace: w, Adapters: manage.Hosted{Host: adapters}, Catalog: kits.FS(), Notify: term.New(a.stderr).Text, Program: options.Self[0],
		}
		if a.interactive() {
			m.Person, m.Progress = person{a}, a.stderr
		}
		return do(ctx, m, args)
	})
}

// changing completes a command that changes the workspace, and reports how.
func (a *app) changing(cmd *cobra.Command, options *manage.Options, do func(context.Context, *manage.Manager, []string) (*manage.Report, error)) *cobra.Command {
	cmd.Flags().BoolVar(&options.Force, "force", false, "replace what stands in the way, after a backup")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "list what would change, and write nothing")
	cmd.Flags().BoolVar(&options.Diff, "diff", false, "show what would change as a diff, and write nothing")
	return define(a, cmd, managed(a, func(ctx context.Context, m *manage.Manager, args []string) (*manage.Report, error) {
		report, err := do(ctx, m, args)
		if report != nil {
			a.report(report.Diagnostics)
		}
		return report, err
	}), showReport)
}
