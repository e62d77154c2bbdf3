package manage

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/kit/kit/core/plan"
	"github.com/kit/kit/core/watch"
)

// shortcut lets an activation use what the last one saw.
type shortcut struct {
	// adapters are those that the command adds.
	adapters []string
	watch    *watch.Watch
}

// take returns the last report if it still holds. Otherwise it returns a manager whose reading is watched.
func (s *shortcut) take(m *Manager, options Options) (*Report, *Manager) {
	if s == nil {
		return nil, m
	}
	if s.watch = watch.Start(m.Workspace, m.Program); s.watch == nil {
		return nil, m
	}
	report := newReport(options)
	isNew := func(name string) bool {
		return !slices.ContainsFunc(report.Adapters, func(a AdapterState) bool { return a.Name == name })
	}
	if memo := s.watch.Unchanged(); memo != nil && json.Unmarshal(memo, report) == nil &&
		!slices.ContainsFunc(s.adapters, isNew) && (!options.Strict || len(report.Losses) == 0) {
		report.DryRun, s.watch = options.readOnly(), nil
		return report, nil
	}
	return nil, m.under(s.watch)
}

// under returns the manager with its reading under watch.
func (m *Manager) under(w *watch.Watch) *Manager {
	if w == nil {
		return m
	}
	watched := *m
	watched.Workspace = w.Workspace()
	return &watched
}

// keep stores what the activation saw and, if doing it again would find nothing to do or to say, its report.
func (s *shortcut) keep(d *draft, staged time.Time) {
	if s == nil || s.watch == nil || d.readOnly() {
		return
	}
	// What another program makes of a request can change with any file that it reads.
	isOther := func(name string) bool {
		executable, err := d.Adapters.Locate(name)
		return err != nil || executable != d.Program
	}
	var memo []byte
	if len(d.report.Diagnostics) == 0 && !d.report.releases && !slices.ContainsFunc(d.config.Adapters, isOther) {
		memo, _ = json.Marshal(d.report.settled())
	}
	_ = s.watch.Save(&d.transaction, staged, memo) // without it the next activation only takes longer
}

// settled returns the report that the same command would give if it ran again.
func (r *Report) settled() *Report {
	again := &Report{Kits: []KitChange{}, Adapters: r.Adapters, Files: make([]plan.Output, 0, len(r.Files)), Skipped: r.Skipped, Losses: r.Losses}
	for _, f := range r.Files {
		if f.Action != plan.Yours {
			f.Action = plan.Unchanged
		}
		again.Files = append(again.Files, f)
	}
	return again
}
