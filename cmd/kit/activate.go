package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/codex"
)

func (a *app) activateCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:   "activate",
		Short: "Write the kits into the clients' files",
		Long: `Add adapters to the workspace, and bring the output of all its adapters up to
date. A workspace without any gets ` + codex.Name + `.`,
		Example: `  kit activate --adapter claude-code --adapter gemini
  kit activate --diff
  kit activate --check --recursive
  kit activate --watch`,
		Args: cobra.NoArgs,
	}
	adapters := a.adapterFlag(cmd, "add the adapter `NAME`")
	flags := cmd.Flags()
	flags.BoolVar(&options.Check, "check", false, "write nothing, and exit with status 3 if anything is out of date")
	flags.BoolVar(&options.Strict, "strict", false, strictUsage)
	watches := flags.Bool("watch", false, "go on, and activate again whenever a source changes")
	changeFlags(cmd, &options)
	activate := func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Report, error) {
		if *watches {
			return nil, a.watch(ctx, m, *adapters, options)
		}
		return m.Activate(ctx, *adapters, codex.Name, options)
	}
	all := &recursion[ops.Report]{
		app: a, do: a.withWarnings(activate), show: a.showReport, empty: ops.NewReport(ops.Options{}),
		nestedIn: func(r *ops.Report) *[]ops.Nested { return &r.Nested },
	}
	all.define(cmd)
	// A watch with --force would replace each edit as soon as it is saved.
	for _, other := range []string{"check", "dry-run", "diff", "force", "recursive"} {
		cmd.MarkFlagsMutuallyExclusive("watch", other)
	}
	return cmd
}

// watch activates, and then does so again and again until Ctrl-C.
func (a *app) watch(ctx context.Context, m *ops.Manager, adapters []string, options ops.Options) error {
	if a.format == "json" {
		return usageError{diag.Errorf("--watch has no one result to print as JSON")}
	}
	tell := func(report *ops.Report, err error) {
		if report != nil {
			a.reportWarnings(report)
		}
		term.New(a.stderr).Diagnostics(a.diagnosticsWith(err))
		a.diags = nil
		if report != nil {
			a.showReport(term.New(a.stdout), report)
		}
	}
	report, err := m.Activate(ctx, adapters, codex.Name, options)
	if err != nil {
		return err
	}
	tell(report, nil)
	term.New(a.stdout).Text("Watching for changes. Press Ctrl-C to stop.")
	m.Watch(ctx, options, func(report *ops.Report, err error) {
		if report != nil {
			report.DropHints()
		}
		tell(report, err)
	})
	return nil
}

func (a *app) deactivateCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:     "deactivate",
		Short:   "Take kit's output out of the clients' files",
		Example: "  kit deactivate\n  kit deactivate --adapter cursor",
		Args:    cobra.NoArgs,
	}
	adapters := a.adapterFlag(cmd, "remove only the output of the adapter `NAME`")
	return a.changing(cmd, &options, func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Report, error) {
		return m.Deactivate(ctx, *adapters, options)
	})
}

func (a *app) adapterFlag(cmd *cobra.Command, usage string) *[]string {
	names := cmd.Flags().StringSliceP("adapter", "a", nil, usage)
	_ = cmd.RegisterFlagCompletionFunc("adapter", a.completeAdapters) // it fails only for a flag that is not there
	return names
}
