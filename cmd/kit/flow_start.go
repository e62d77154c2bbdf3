package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

func (a *app) flowStartCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start FLOW",
		Short: "Start a run, on a snapshot of the flow, and take the baseline of its tests",
		Example: `  kit flow start builder.build --goal "Add a login page"
  kit flow start builder.build --input size=large --worktree`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFlows(),
	}
	id := cmd.Flags().String("run", "", "give the run this `ID`")
	goal := cmd.Flags().String("goal", "", "what the run is for, as `TEXT`")
	targets := targetFlag(cmd)
	inputs := cmd.Flags().StringArray("input", nil, "give the flow an input, as `NAME=VALUE`")
	inWorktree := cmd.Flags().Bool("worktree", false, "give the run a git worktree and a branch of its own")
	return define(a, cmd, inProject(a, func(w *workspace.Workspace, args []string) (*flowrun.Started, error) {
		typed, err := assignments("input", *inputs)
		if err != nil {
			return nil, err
		}
		if config, err := state.ReadConfig(w); err == nil {
			a.report(state.UnusedExtensions(w, config))
		}
		ctx, stop := interruptible(context.Background())
		defer stop()
		run := flowrun.Run{Workspace: w, ID: *id, Progress: a.flowProgress}
		order := flowrun.Order{Flow: args[0], Goal: *goal, Inputs: typed, Targets: *targets}
		if *inWorktree {
			return run.StartInWorktree(ctx, order)
		}
		others, _ := runlog.Open(w) // a damaged run does not stand in the way of a new one
		status, err := run.Start(ctx, order)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(others, (*flow.Status).Actionable); i >= 0 {
			a.report(diag.List{diag.Warnf("run %s is active too", others[i].Run).
				WithFix("Name the run with --run from now on, or pause or cancel the other.")})
		}
		return &flowrun.Started{Status: status}, nil
	}), showStarted)
}

func showStarted(p *term.Printer, s *flowrun.Started) {
	if s.Worktree != "" {
		p.Linef("Do all work of this run in %s, which is on the new branch %s.", term.Bold.Of(s.Worktree), s.Branch)
	}
	if s.LeavesChanges {
		p.Text("It starts from the last commit, without the changes here that are not committed.")
	}
	showDrawing(p, s.Status)
}
