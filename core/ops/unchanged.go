package ops

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/ops/internal/watch"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// Most activations find nothing to do. Each notes all that it looked at, and if none of that has changed,
// the next one gives the same report without running a stage. The stages know nothing of this.

// memo is what an activation leaves for the next.
type memo struct {
	Report *Report
	// Executables holds the program that served each adapter.
	Executables map[string]string
}

// unlessUnchanged wraps the planner of an activation that adds these adapters.
func (c *command) unlessUnchanged(adding []string, activation planner) planner {
	return func(w *workspace.Workspace) (*planned, error) {
		watched := watch.Start(w, c.Program)
		if watched == nil {
			return activation(w)
		}
		if report := c.lastReport(watched.Memo(), adding); report != nil {
			return &planned{report: report}, nil
		}
		// On a large workspace, reading the record takes as long as starting the adapters.
		if config, err := state.ReadConfig(w); err == nil {
			c.startAdapters(c.ctx, slices.Concat(adding, config.Adapters))
		}
		p, err := activation(watched.Workspace())
		p.afterApply = func(outcome apply.Outcome) {
			// If this fails, the next activation only takes longer.
			_ = watched.Save(&p.plan.Transaction, outcome.Staged, c.nextMemo(p, watched))
		}
		return p, err
	}
}

// lastReport returns the report in a memo, or nil if it does not answer this command.
func (c *command) lastReport(encoded []byte, adding []string) *Report {
	last := memo{Report: newReport(c.options)}
	if json.Unmarshal(encoded, &last) != nil || c.options.Strict && len(last.Report.Losses) > 0 {
		return nil
	}
	if slices.ContainsFunc(adding, func(name string) bool { return last.Executables[name] == "" }) {
		return nil
	}
	for name, executable := range last.Executables {
		if now, err := c.Adapters.Locate(name); err != nil || now != executable {
			return nil
		}
	}
	last.Report.DryRun = c.options.readOnly()
	return last.Report
}

// nextMemo returns nil if the same command would say something else when it ran again.
func (c *command) nextMemo(p *planned, watched *watch.Watch) []byte {
	if len(p.report.Diagnostics) > 0 || len(p.report.Adapters) == 0 || releasesOutput(p) {
		return nil
	}
	next := memo{Report: p.report.repeated(), Executables: map[string]string{}}
	for _, adapter := range p.report.Adapters {
		executable, err := c.Adapters.Locate(adapter.Name)
		if err != nil {
			return nil
		}
		next.Executables[adapter.Name] = executable
		if executable != c.Program {
			watched.Program(executable)
		}
	}
	encoded, _ := json.Marshal(next) // Without a memo, the next activation only takes longer.
	return encoded
}

// releasesOutput reports whether a plan gives up a file or a part, which the next report would no longer list.
func releasesOutput(p *planned) bool {
	if len(p.plan.Changes) == 0 {
		return false
	}
	address := func(part record.Part) string { return fmt.Sprintf("%q %q %q", part.Path, part.Key, part.Element) }
	kept := make(map[string]bool, len(p.plan.Record.Files))
	for _, f := range p.plan.Record.Files {
		kept[f.Path] = true
	}
	for _, part := range p.plan.Record.Parts {
		kept[address(part)] = true
	}
	return slices.ContainsFunc(p.current.Record.Files, func(f record.File) bool { return !kept[f.Path] }) ||
		slices.ContainsFunc(p.current.Record.Parts, func(part record.Part) bool { return !kept[address(part)] })
}

// repeated returns the report that the same command would give if it ran again.
func (r *Report) repeated() *Report {
	again := &Report{
		Kits: []KitChange{}, Adapters: r.Adapters, Skipped: r.Skipped, Losses: r.Losses,
		Files: make([]plan.Output, 0, len(r.Files)),
	}
	for _, f := range r.Files {
		if f.Action != plan.Yours {
			f.Action = plan.Unchanged
		}
		again.Files = append(again.Files, f)
	}
	return again
}

// withKnownDigests returns the workspace on a filesystem that knows the digests of the files
// that have not changed since the last activation, so that a command which only looks need not read them.
func (m *Manager) withKnownDigests() *workspace.Workspace {
	if watched := watch.Start(m.Workspace, m.Program); watched != nil {
		return watched.Workspace()
	}
	return m.Workspace
}
