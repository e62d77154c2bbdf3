package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
)

func (a *app) flowNextCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Check the current gate, and move one step on if it is met",
		Long: "Check the current gate, and move one step on if it is met. " +
			"This runs the gate's commands, which can take minutes.\n" +
			"If the gate is not met, the exit status is 3, and the output says what is missing and how to supply it.",
		Example: "  kit flow next\n  kit flow next --claim cause=\"The parser dropped the sign\"",
		Args:    cobra.NoArgs,
	}
	targets := targetFlag(cmd)
	claims := cmd.Flags().StringArray("claim", nil, "first give the agent's word for a claim, as `NAME=NOTE`")
	next := func(ctx context.Context, run flowrun.Run, _ []string) (*flowrun.Moved, error) {
		notes, err := assignments("claim", *claims)
		if err != nil {
			return nil, err
		}
		return run.Next(ctx, flowrun.Word{Targets: *targets, Claims: notes})
	}
	return define(a, cmd, onRun(a, cmd, underWay(), next), showMoved)
}

func targetFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("target", nil, "a `TEST` that fails already, and that the run is to make pass")
}

func showMoved(p *term.Printer, m *flowrun.Moved) { p.Text(m.Text(m.Status)) }

func (a *app) flowBackCommand() *cobra.Command {
	reasons := func(s *flow.Status) []string { return slices.Sorted(maps.Keys(s.Task.RouteBack)) }
	cmd := &cobra.Command{
		Use: "back STEP|REASON",
		Short: "Send a run back to a step, by its name or a reason that leads there. " +
			"This reopens a completed run",
		Example:           `  kit flow back plan_gap --note "The plan leaves out the migration"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFromRun(reasons),
	}
	note := cmd.Flags().String("note", "", "what is wrong, as `TEXT`")
	back := func(ctx context.Context, run flowrun.Run, args []string) (*flowrun.Moved, error) {
		return run.Back(ctx, args[0], *note)
	}
	return define(a, cmd, onRun(a, cmd, underWay(), back), showMoved)
}

// runChange records something in a run. It returns a sentence that says what, or "" if the run's status shows it.
type runChange func(m flow.Machine, args []string) (string, error)

// changingRun completes a command that records something in a run.
func (a *app) changingRun(cmd *cobra.Command, phases []flow.Phase, change runChange) *cobra.Command {
	var done string
	record := func(ctx context.Context, run flowrun.Run, args []string) (*flow.Status, error) {
		return run.Do(ctx, func(m flow.Machine) (err error) {
			done, err = change(m, args)
			return err
		})
	}
	return define(a, cmd, onRun(a, cmd, phases, record), func(p *term.Printer, s *flow.Status) {
		if done == "" {
			p.Text(s.Instructions())
		} else {
			p.Linef("%s %s", done, s.Advice())
		}
	})
}

// requiredText adds a text flag that the user must give.
func requiredText(cmd *cobra.Command, name, usage string) *string {
	text := cmd.Flags().String(name, "", usage)
	_ = cmd.MarkFlagRequired(name) // the flag exists
	return text
}

func (a *app) flowClaimCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "claim EXPECT --note TEXT",
		Short:             "Give the agent's word for an expectation, which reports show as attested",
		Example:           `  kit flow claim policy --note "No new dependency, and no secret in the diff"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeExpectations(flow.Claim),
	}
	note := requiredText(cmd, "note", "how you know, as `TEXT`")
	return a.changingRun(cmd, underWay(), func(m flow.Machine, args []string) (string, error) {
		return "Attested: " + args[0] + ".", m.Claim(args[0], *note)
	})
}

func (a *app) flowAskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "ask EXPECT --reason TEXT",
		Short:             "Ask a person to accept that an expectation cannot be met",
		Example:           `  kit flow ask red --reason "No test can show a broken link in the README"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeExpectations(""),
	}
	reason := requiredText(cmd, "reason", "why it cannot be met, as `TEXT`")
	return a.changingRun(cmd, underWay(), func(m flow.Machine, args []string) (string, error) {
		return "", m.Admit(args[0], *reason)
	})
}

func (a *app) flowWaiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "waive EXPECT --reason TEXT",
		Short:             "Let a run go on without an expectation, which every report shows (a person only)",
		Example:           `  kit flow waive tests --reason "The test database is down"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeExpectations(""),
	}
	reason := requiredText(cmd, "reason", "why, as `TEXT`")
	return a.changingRun(cmd, underWay(), func(m flow.Machine, args []string) (string, error) {
		return "Waived: " + args[0] + ".", m.Waive(args[0], *reason)
	})
}

func (a *app) flowPauseCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pause", Short: "Set a run aside", Example: "  kit flow pause", Args: cobra.NoArgs}
	reason := cmd.Flags().String("reason", "", "why, as `TEXT`")
	return a.changingRun(cmd, underWay(), func(m flow.Machine, _ []string) (string, error) {
		return "Run " + m.Run + " is paused.", m.Pause(*reason)
	})
}

func (a *app) flowCancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cancel",
		Short:   "End a run without completing it",
		Example: `  kit flow cancel --reason "No longer needed"`,
		Args:    cobra.NoArgs,
	}
	reason := cmd.Flags().String("reason", "", "why, as `TEXT`")
	// Cancelling cannot be undone, so no phase is preferred: with several open runs, the user must name one.
	return a.changingRun(cmd, nil, func(m flow.Machine, _ []string) (string, error) { return "", m.Cancel(*reason) })
}

func (a *app) flowPromoteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "promote PATH... | --none --reason TEXT",
		Short: "Record the documents that keep what a run taught",
		Example: `  kit flow promote docs/decisions/sessions.md
  kit flow promote --none --reason "A one-line fix"`,
	}
	none := cmd.Flags().Bool("none", false, "nothing is worth keeping")
	reason := cmd.Flags().String("reason", "", "why, as `TEXT`")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		onlyPaths := !*none && len(args) > 0
		noneWithReason := *none && len(args) == 0 && strings.TrimSpace(*reason) != ""
		if !onlyPaths && !noneWithReason {
			return diag.Errorf("promote takes either paths, or --none with --reason")
		}
		return nil
	}
	promote := func(ctx context.Context, run flowrun.Run, args []string) (*flow.Status, error) {
		return run.Promote(ctx, args, *reason)
	}
	show := func(p *term.Printer, s *flow.Status) { p.Linef("Recorded for run %s. %s", s.Run, s.Advice()) }
	return define(a, cmd, onRun(a, cmd, []flow.Phase{flow.Completed}, promote), show)
}

func (a *app) flowArchiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "archive",
		Short:   "Put away a cancelled run, or a completed one after promote",
		Example: "  kit flow archive",
		Args:    cobra.NoArgs,
	}
	var ofWorktrees []string
	archive := func(ctx context.Context, run flowrun.Run, _ []string) (*flow.Status, error) {
		status, err := run.Archive(ctx)
		if err != nil {
			return nil, err
		}
		ofWorktrees, err = run.PutWorktreesAway(ctx)
		return status, err
	}
	show := func(p *term.Printer, s *flow.Status) {
		p.Text(strings.Join(append([]string{s.Headline()}, ofWorktrees...), "\n"))
	}
	return define(a, cmd, onRun(a, cmd, []flow.Phase{flow.Completed, flow.Cancelled}, archive), show)
}
