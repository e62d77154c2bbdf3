package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

type flowList struct {
	Flows []flowEntry `json:"flows"`
	Runs  []runEntry  `json:"runs"`
}

type flowEntry struct {
	ID          string   `json:"id"`
	Description string   `json:"description,omitempty"`
	Steps       []string `json:"steps"`
}

type runEntry struct {
	Run    string     `json:"run"`
	Flow   string     `json:"flow"`
	Status flow.Phase `json:"status"`
	Step   string     `json:"step"`
	Goal   string     `json:"goal,omitempty"`
	// Saved means that another clone has saved the run, and that this one has not resumed it.
	Saved bool `json:"saved,omitempty"`
	// Worktree is set for a run of another worktree.
	Worktree string `json:"worktree,omitempty"`
	// IsPass means that the worktree holds one pass of the run with this id.
	IsPass bool `json:"pass,omitempty"`
}

func (a *app) flowListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the flows and the runs",
		Example: "  kit flow list",
		Args:    cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "list archived runs too")
	return define(a, cmd, inProject(a, func(w *workspace.Workspace, _ []string) (*flowList, error) {
		flows, err := flowrun.List(w)
		if err != nil {
			return nil, err
		}
		list := &flowList{Flows: []flowEntry{}, Runs: []runEntry{}}
		var faults diag.List
		for _, f := range flows {
			faults.Add(f.Faults...)
			if f.Definition != nil {
				entry := flowEntry{ID: f.ID, Description: f.Definition.Description, Steps: f.Definition.StepNames()}
				list.Flows = append(list.Flows, entry)
			}
		}
		for _, tree := range append([]*workspace.Workspace{w}, worktree.Others(context.Background(), w)...) {
			runs, unread := runlog.All(tree)
			faults.Add(unread...)
			for _, s := range runs {
				entry := runEntry{Run: s.Run, Flow: s.Flow, Status: s.Phase, Step: s.Step, Goal: s.Goal}
				if tree != w {
					entry.Worktree, entry.IsPass = tree.Top, worktree.IsOfPass(tree, s.Run)
				}
				if *all || s.Phase != flow.Archived {
					list.Runs = append(list.Runs, entry)
				}
			}
		}
		saved, damaged := flowrun.SavedElsewhere(w)
		for _, s := range saved {
			if *all || s.Phase.Open() {
				entry := runEntry{Run: s.Run, Flow: s.Flow, Status: s.Phase, Step: s.Step, Goal: s.Goal, Saved: true}
				list.Runs = append(list.Runs, entry)
			}
		}
		a.report(append(faults, damaged...).AsWarnings())
		return list, nil
	}), showFlowList)
}

func showFlowList(p *term.Printer, list *flowList) {
	var flows, runs [][]string
	for _, f := range list.Flows {
		flows = append(flows, []string{f.ID, wording.Count(len(f.Steps), "step"), wording.Shorten(f.Description)})
	}
	for _, r := range list.Runs {
		status := string(r.Status)
		if r.Saved {
			status = "saved"
		}
		if r.IsPass {
			status = "one pass, " + status
		}
		about := wording.Shorten(r.Goal)
		if r.Worktree != "" {
			about = strings.TrimSpace(about + " (in " + r.Worktree + ")")
		}
		runs = append(runs, []string{r.Run, r.Flow, status, r.Step, about})
	}
	if flows == nil {
		p.Text("No installed kit has a flow. `kit install builder` adds some.")
	} else {
		p.Linef("%s", term.Bold.Of("Flows"))
		p.Table(flows)
	}
	if runs != nil {
		p.Linef("%s", term.Bold.Of("Runs"))
		p.Table(runs)
	}
}

func (a *app) flowShowCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:               "show FLOW",
		Short:             "Show a flow's steps and gates, as text, Mermaid or JSON",
		Example:           "  kit flow show builder.build --format mermaid",
		Args:              cobra.ExactArgs(1),
		Annotations:       map[string]string{moreFormats: "mermaid"},
		ValidArgsFunction: a.completeFlows(),
	}, inProject(a, func(w *workspace.Workspace, args []string) (*flow.Definition, error) {
		f, _, err := flowrun.Find(w, args[0])
		return f, err
	}), func(p *term.Printer, f *flow.Definition) {
		if a.format == "mermaid" {
			p.Text(f.Mermaid())
			return
		}
		p.Linef("%s", term.Bold.Of(strings.TrimSuffix(f.ID+": "+f.Description, ": ")))
		p.Text(f.Text())
	})
}

func showDrawing(p *term.Printer, s *flow.Status) { p.Text(s.Drawing()) }

func (a *app) flowStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show where a run stands, and what to do there",
		Example: "  kit flow status",
		Args:    cobra.NoArgs,
	}
	pick := a.runFlag(cmd, underWay()...)
	return define(a, cmd, inProject(a, func(w *workspace.Workspace, _ []string) (*flow.Status, error) {
		w, status, err := pick(w)
		if err != nil {
			return nil, err
		}
		return flowrun.WithModels(w, status), nil
	}), showDrawing)
}

func (a *app) flowHandoffCommand() *cobra.Command {
	const short = "Print a brief from which another conversation can take a run up"
	return a.reportCommand("handoff", short, (*flow.Report).Handoff)
}

func (a *app) flowReportCommand() *cobra.Command {
	return a.reportCommand("report", "Print a run's evidence as Markdown, for a pull request", (*flow.Report).Markdown)
}

// reportCommand makes a command that prints a run's report in the form that render gives it.
func (a *app) reportCommand(name, short string, render func(*flow.Report) string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: fmt.Sprintf("  kit flow %s > /tmp/%[1]s.md", name),
		Args:    cobra.NoArgs,
	}
	report := func(ctx context.Context, run flowrun.Run, _ []string) (*flow.Report, error) { return run.Report(ctx) }
	show := func(p *term.Printer, r *flow.Report) { p.Text(render(r)) }
	return define(a, cmd, onRun(a, cmd, underWay(), report), show)
}
