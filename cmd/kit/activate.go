package main

import (
	"context"

	"github.com/spf13/cobra"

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
  kit activate --check`,
		Args: cobra.NoArgs,
	}
	adapters := a.adapterFlag(cmd, "add the adapter `NAME`")
	flags := cmd.Flags()
	flags.BoolVar(&options.Check, "check", false, "write nothing, and exit with status 3 if anything is out of date")
	flags.BoolVar(&options.Strict, "strict", false, strictUsage)
	return a.changing(cmd, &options, func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Report, error) {
		return m.Activate(ctx, *adapters, codex.Name, options)
	})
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
