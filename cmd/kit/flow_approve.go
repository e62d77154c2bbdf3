package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

func (a *app) flowApproveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "approve [EXPECT]",
		Short:             "See what a run has asked for, and approve it (a person only)",
		Example:           "  kit flow approve",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeExpectations(flow.Approval),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "show it, and approve it without a question")
	var approved []flow.Check
	approve := func(ctx context.Context, run flowrun.Run, args []string) (*flow.Status, error) {
		return run.Do(ctx, func(m flow.Machine) error {
			asked, err := m.Questions(optionalArg(args))
			if err != nil {
				return err
			}
			showQuestions(term.New(a.stderr), run.Workspace, asked)
			if !*yes {
				if err := a.confirmApproval(ctx); err != nil {
					return err
				}
			}
			approved, err = m.Approve(optionalArg(args))
			return err
		})
	}
	return define(a, cmd, onRun(a, cmd, underWay(), approve), func(p *term.Printer, s *flow.Status) {
		p.Linef("Approved: %s. %s", flow.Names(approved), s.Advice())
	})
}

// confirmApproval asks, unless the output is redirected so that no question can be seen.
func (a *app) confirmApproval(ctx context.Context) error {
	agrees, err := a.asker().YesNo(ctx, "Approve this?", !a.asker().Asks())
	if err == nil && !agrees {
		return diag.Errorf("nothing was approved").WithFix("Tell the agent what to change.")
	}
	return err
}

// showQuestions prints the files that the questions are about, and then the questions, which so stay in view.
func showQuestions(p *term.Printer, w *workspace.Workspace, asked []flow.Check) {
	const mostFiles, mostLines = 10, 120
	for _, c := range asked {
		for _, name := range c.Subjects[:min(len(c.Subjects), mostFiles)] {
			content, _ := os.ReadFile(w.Abs(name)) // If it is gone, the next gate voids the approval.
			lines := strings.Split(strings.TrimSpace(string(textcodec.Decode(content))), "\n")
			p.Linef("%s", term.Bold.Of(name))
			p.Text("  " + strings.Join(flow.FirstLines(lines, mostLines), "\n  "))
		}
	}
	for _, c := range asked {
		p.Text(c.Question())
	}
}
