package ops

import (
	"encoding/json"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/ops/internal/watch"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Most activations find nothing to do. Each notes all that it looked at, and if none of that has changed,
// the next one gives the same report without running a stage. The stages know nothing of this.

// memo is what an activation leaves for the next.
type memo struct {
	Report *Report
	// FailsStrict means that something is lost, skipped or withheld.
	FailsStrict bool
	// Programs holds the files of the program that served each adapter.
	Programs map[string][]string
}

// unlessUnchanged wraps the planner of an activation that adds these adapters, or else may add the fallback.
func (c *command) unlessUnchanged(adding []string, fallback string, activation planner) planner {
	return func(w *workspace.Workspace) (*planned, error) {
		watched := watch.Start(w, c.Program)
		// A personal layer is checked against git each time.
		if watched == nil || w.IsPersonal() {
			return activation(w)
		}
		if report := c.lastReport(watched.Memo(), adding); report != nil {
			return &planned{report: report}, nil
		}
		programs := c.watchAdapters(watched, adding, fallback)
		p, err := activation(watched.Workspace())
		p.afterApply = func(outcome apply.Outcome) {
			// If this fails, the next activation only takes longer.
			_ = watched.Save(&p.plan.Transaction, outcome.Staged, nextMemo(p, programs))
		}
		return p, err
	}
}

// watchAdapters watches the adapters' programs and then starts them, so that a later change to one shows next time.
// It returns the files of each.
func (c *command) watchAdapters(watched *watch.Watch, adding []string, fallback string) map[string][]string {
	config, err := state.ReadConfig(c.Workspace)
	if err != nil {
		return nil // The stages report this.
	}
	names := slices.Concat(adding, config.Settled().Adapters)
	if len(names) == 0 {
		names = []string{fallback}
	}
	programs := map[string][]string{}
	for _, name := range names {
		programs[name] = c.Adapters.ProgramFiles(name)
		watched.Files(programs[name]...)
	}
	c.Adapters.Start(names)
	return programs
}

// lastReport returns the report in a memo, or nil if it does not answer this command.
func (c *command) lastReport(encoded []byte, adding []string) *Report {
	last := memo{Report: NewReport(c.options)}
	if err := json.Unmarshal(encoded, &last); err != nil {
		return nil
	}
	if c.options.Strict && last.FailsStrict {
		return nil
	}
	if slices.ContainsFunc(adding, func(name string) bool { return last.Programs[name] == nil }) {
		return nil
	}
	for name, files := range last.Programs {
		if !slices.Equal(c.Adapters.ProgramFiles(name), files) {
			return nil
		}
	}
	last.Report.DryRun = c.options.readOnly()
	return last.Report
}

// nextMemo returns nil if the same command would say something else when it ran again.
func nextMemo(p *planned, programs map[string][]string) []byte {
	if len(p.report.Diagnostics)+len(p.report.Reading) > 0 || len(p.report.Adapters) == 0 || releasesOutput(p) {
		return nil
	}
	next := memo{Report: p.report.repeated(), Programs: programs}
	next.FailsStrict = p.report.lacksParts || len(p.report.Losses) > 0
	if slices.ContainsFunc(p.report.Adapters, func(a AdapterState) bool { return programs[a.Name] == nil }) {
		return nil
	}
	encoded, _ := textcodec.JSON(next) // Without a memo, the next activation only takes longer.
	return encoded
}

// releasesOutput reports whether a plan gives up a file or a part, which the next report would no longer list.
func releasesOutput(p *planned) bool {
	if len(p.plan.Changes) == 0 {
		return false
	}
	kept := make(map[string]bool, len(p.plan.Record.Files))
	for _, f := range p.plan.Record.Files {
		kept[f.Path] = true
	}
	for _, part := range p.plan.Record.Parts {
		kept[part.Place()] = true
	}
	return slices.ContainsFunc(p.current.Record.Files, func(f record.File) bool { return !kept[f.Path] }) ||
		slices.ContainsFunc(p.current.Record.Parts, func(part record.Part) bool { return !kept[part.Place()] })
}

// repeated returns the report that the same command would give if it ran again.
func (r *Report) repeated() *Report {
	again := &Report{
		Kits: []KitChange{}, Adapters: r.Adapters, Skipped: r.Skipped, Losses: r.Losses, Notes: r.Notes,
		Instructions: r.Instructions, Files: make([]plan.Output, 0, len(r.Files)),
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
