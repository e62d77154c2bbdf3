package ops

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Checkup is what would stop the active clients from loading the output.
type Checkup struct {
	Adapters []string  `json:"adapters"`
	Findings []Finding `json:"findings"`
	// Enforcement has an element for each active client, if any kit has deny or ask rules.
	Enforcement []Enforcement `json:"enforcement,omitempty"`
}

// Finding is one obstacle. It has no adapter if it concerns all.
type Finding struct {
	Adapter  string `json:"adapter,omitempty"`
	Blocking bool   `json:"blocking"`
	Problem  string `json:"problem"`
	Fix      string `json:"fix"`
}

// Refused reports whether some of the output would not load.
func (c *Checkup) Refused() bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Blocking })
}

func (c *Checkup) block(problem, fix string) {
	c.Findings = append(c.Findings, Finding{Blocking: true, Problem: problem, Fix: fix})
}

// Doctor examines the workspace and this machine. It writes nothing.
func (m *Manager) Doctor(ctx context.Context) (*Checkup, error) {
	c := &Checkup{Adapters: []string{}, Findings: []Finding{}}
	return c, m.look(ctx, func(current *plan.Snapshot) error {
		c.Adapters = append(c.Adapters, current.Active()...)
		switch {
		case len(current.Config.Kits)+len(current.Config.Adapters) == 0:
			c.block("No kit is installed here.", "Run `kit init`, or `kit install SOURCE`.")
		case len(current.Active()) == 0:
			c.block("No adapter is active, so no client sees the kits.", "Run `kit activate --adapter NAME`.")
		default:
			return m.examine(ctx, current, c)
		}
		return nil
	})
}

// examine loads, projects and plans, and then asks each adapter about its client.
func (m *Manager) examine(ctx context.Context, current *plan.Snapshot, c *Checkup) error {
	m.Adapters.Start(current.Active())
	loaded, err := load.CompleteKits(current, resolve.Unchanged(current))
	if err != nil {
		return err
	}
	projected, err := project.OutputWithNewFolders(ctx, m.projectInput(current, loaded))
	if err != nil {
		return err
	}
	made, err := plan.MakeOutput(current, loaded.Bundle, projected.Want)
	c.checkOutput(made, err)
	c.checkCommands(current.Machine, loaded.Bundle)
	for _, warning := range skipped(current, "") {
		c.block(strings.ToUpper(warning.Summary[:1])+warning.Summary[1:]+".", warning.Fix)
	}
	c.Enforcement = enforcement(current, projected.Answers)
	if givesUpSharedSkills(projected) {
		c.Findings = append(c.Findings, Finding{
			Problem: noSharedSkills, Fix: "Activate an adapter for each such tool that your team uses.",
		})
	}
	for i, answer := range projected.Answers {
		if i == 0 {
			c.Findings = append(c.Findings, findingsOf(answer.LayoutNotes)...)
		}
		findings, failure := project.Diagnose(ctx, m.Adapters, current.Workspace, answer)
		for _, fault := range diag.From(failure) {
			findings = append(findings, sdk.Finding{Blocking: true, Problem: fault.Summary, Fix: fault.Fix})
		}
		for _, f := range findings {
			finding := Finding{Adapter: answer.Name, Blocking: f.Blocking, Problem: f.Problem, Fix: f.Fix}
			c.Findings = append(c.Findings, finding)
		}
	}
	return nil
}

// checkOutput finds what keeps the output from being written, and output that is out of date.
func (c *Checkup) checkOutput(made *plan.Plan, failure error) {
	for _, fault := range diag.From(failure) {
		c.block(strings.TrimPrefix(fault.String()+": "+fault.Summary, ": "), fault.Fix)
	}
	stale := 0
	for _, f := range made.Outputs {
		if f.Action == plan.Create || f.Action == plan.Update || f.Action == plan.Remove {
			stale++
		}
	}
	if stale > 0 {
		c.block(fmt.Sprintf("The output is out of date in %d of its files.", stale), "Run `kit activate`.")
	}
}

// checkCommands finds what the kits' hooks and servers lack on this machine.
func (c *Checkup) checkCommands(machine workspace.Machine, b *bundle.Bundle) {
	runsKit := len(b.Hooks) > 0 || slices.ContainsFunc(b.Servers, func(s sdk.Server) bool {
		return len(s.Command) > 0 && slices.Equal(s.Command[0], sdk.Value{{Text: "kit"}})
	})
	if _, err := exec.LookPath("kit"); err != nil && runsKit {
		c.block("kit is not on PATH, so clients cannot run the kits' hooks, gates and servers.",
			"Put the folder that holds kit on PATH, and restart the clients.")
	}
	isSet := func(name string) bool { return machine.Getenv(name) != "" }
	for _, server := range b.Servers {
		if unset := slices.DeleteFunc(slices.Clone(server.Secrets), isSet); len(unset) > 0 {
			problem := fmt.Sprintf("The MCP server %q needs %s, which this shell does not set.",
				server.Name, strings.Join(unset, ", "))
			const fix = "Set each variable where your clients start."
			c.Findings = append(c.Findings, Finding{Problem: problem, Fix: fix})
		}
	}
}

// findingsOf takes the last sentence of each note for its fix.
func findingsOf(notes []string) (findings []Finding) {
	for _, note := range notes {
		at := strings.LastIndex(note, ". ") + 1
		findings = append(findings, Finding{Problem: note[:at], Fix: strings.TrimSpace(note[at:])})
	}
	return findings
}
