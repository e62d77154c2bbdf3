package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/workspace"
)

// The commands here carry a run to other clones, and to CI.

func (a *app) flowSaveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "save",
		Short:   "Write a run to .kit/runs, to be committed for a reviewer, CI or a teammate",
		Example: "  kit flow save",
		Args:    cobra.NoArgs,
	}
	save := func(ctx context.Context, run flowrun.Run, _ []string) (*flowrun.Saved, error) {
		saved, err := run.Save(ctx)
		if err == nil && saved.IsOutdated {
			a.report(diag.List{diag.Warnf("the code has changed since the run completed, and no gate has seen that").
				WithFix("Reopen it with `kit flow back STEP --run %s`, complete it, and save it again.", run.ID)})
		}
		return saved, err
	}
	return define(a, cmd, onRun(a, cmd, underWay(), save), func(p *term.Printer, s *flowrun.Saved) {
		p.Linef("%s It is saved in %s. Commit that with the change.", s.Headline(), s.Dir)
	})
}

func (a *app) flowResumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resume",
		Short:   "Take up a paused or a saved run, or a blocked one (a person only)",
		Example: "  kit flow resume\n  kit flow resume --run fix-20260131-9c2e",
		Args:    cobra.NoArgs,
	}
	isTakenUp := false
	resume := onRun(a, cmd, []flow.Phase{flow.Paused, flow.Blocked},
		func(ctx context.Context, run flowrun.Run, _ []string) (*flow.Status, error) {
			return run.Do(ctx, func(m flow.Machine) error {
				if isTakenUp && m.Phase != flow.Paused && (m.Phase != flow.Blocked || m.Person == "") {
					return nil
				}
				return m.Resume()
			})
		})
	return define(a, cmd, inProject(a, func(w *workspace.Workspace, args []string) (_ *flow.Status, err error) {
		isTakenUp, err = flowrun.Run{Workspace: w, ID: cmd.Flag("run").Value.String()}.TakeUp(context.Background())
		if err != nil {
			return nil, err
		}
		return resume(args)
	}), func(p *term.Printer, s *flow.Status) { p.Text(s.Instructions()) })
}

func (a *app) flowVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [FLOW]",
		Short: "Run the required, lasting commands afresh, trusting no record: for CI",
		Long: "Run the required, lasting commands afresh, trusting no record.\n" +
			"With --base, also check that the change since then weakens no test or check without a saved approval, " +
			"and that its saved runs are about this tree.",
		Example:           "  kit flow verify builder.build\n  kit flow verify --base origin/main --format markdown",
		Args:              cobra.MaximumNArgs(1),
		Annotations:       map[string]string{moreFormats: "markdown"},
		ValidArgsFunction: a.completeFlows(),
	}
	base := cmd.Flags().String("base", "", "check the change since the branch or commit `REF`")
	return define(a, cmd, inProject(a, func(w *workspace.Workspace, args []string) (*flowrun.Verification, error) {
		ctx, stop := interruptible(context.Background())
		defer stop()
		return flowrun.Verify(ctx, w, optionalArg(args), *base, a.flowProgress)
	}), func(p *term.Printer, v *flowrun.Verification) {
		if a.format == "markdown" {
			p.Text(v.Markdown())
			return
		}
		for i, c := range v.Checks {
			if i == 0 || c.Flow != v.Checks[i-1].Flow {
				p.Linef("%s", term.Bold.Of(c.Flow))
			}
			c.Name = c.Step + "." + c.Name
			p.Text(c.Text())
		}
		if v.Review != nil {
			showReview(p, v.Review)
		}
	})
}

func showReview(p *term.Printer, r *flowrun.Review) {
	p.Text(r.Markdown())
	for _, concern := range r.Weakened {
		p.Linef("%s %s", term.Bold.Of("Weakened, with no saved approval:"), term.OneLine(concern.Title))
		p.Text(strings.Join(concern.Lines, "\n"))
	}
	if len(r.Weakened) > 0 {
		p.Text("If that is meant, have a person accept it in a run, and commit the run with `kit flow save`.")
	}
	if len(r.Uncovered) > 0 {
		p.Text(flow.FilesAsMarkdown("The saved runs are not about this tree. No completed run has seen these files",
			r.Uncovered))
		p.Text("Complete the run and save it again, or take those changes through another run. " +
			"`kit flow back STEP` reopens one that has completed.")
	}
	for _, run := range r.Runs {
		p.Linef("%s %s", term.Bold.Of("Saved:"), run.Headline())
		if said := run.SaidByPeople(); said != "" {
			p.Text("The author can edit a saved run, so please confirm these.\n" + said)
		}
	}
}
