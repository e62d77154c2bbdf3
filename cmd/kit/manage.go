package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/kits"
)

// managerWork is what a command does with the manager of a workspace's kits.
type managerWork[R any] func(ctx context.Context, m *ops.Manager, args []string) (*R, error)

// managed adapts a command's work that needs the manager. Ctrl-C ends its context.
func managed[R any](a *app, do managerWork[R]) work[R] {
	return inWorkspace(a, func(w *workspace.Workspace, args []string) (*R, error) { return manage(a, w, do, args) })
}

// manage does a command's work in one workspace.
func manage[R any](a *app, w *workspace.Workspace, do managerWork[R], args []string) (*R, error) {
	ctx, stop := interruptible(context.Background())
	defer stop()
	options := hostOptions(w)
	adapters := host.New(options)
	defer adapters.Close()
	m := &ops.Manager{
		Workspace: w,
		Adapters:  project.Hosted{Host: adapters},
		Catalog:   kits.FS(),
		Notify:    term.New(a.stderr).Text,
		Program:   options.Self[0],
	}
	if a.interactive() {
		m.Person = person{a, stop}
		m.Progress = a.stderr
	}
	return do(ctx, m, args)
}

// changing completes a command that changes the workspace, and reports how.
func (a *app) changing(cmd *cobra.Command, options *ops.Options, do managerWork[ops.Report]) *cobra.Command {
	changeFlags(cmd, options)
	return define(a, cmd, managed(a, a.withWarnings(do)), a.showReport)
}

func changeFlags(cmd *cobra.Command, options *ops.Options) {
	cmd.Flags().BoolVar(&options.Force, "force", false, "replace what stands in the way, after a backup")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "list what would change, and write nothing")
	cmd.Flags().BoolVar(&options.Diff, "diff", false, "show what would change as a diff, and write nothing")
}

// withWarnings notes the warnings of the report that some work returns.
func (a *app) withWarnings(do managerWork[ops.Report]) managerWork[ops.Report] {
	return func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		report, err := do(ctx, m, args)
		if report != nil {
			a.reportWarnings(report)
		}
		return report, err
	}
}
