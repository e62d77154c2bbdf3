package flowrun

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/workspace"
)

// This file finds what a run has weakened of all that judges it.

func (w *world) inspectSafeguards() (flow.Evidence, error) {
	concerns, err := w.weakenings()
	if err != nil {
		return flow.Evidence{}, err
	}
	for _, inherited := range slices.Concat(w.Base.Concerns, w.inheritedFindings()) {
		if !hasConcern(concerns, inherited) {
			concerns = append(concerns, inherited)
		}
	}
	var ids []string
	for _, concern := range concerns {
		ids = append(ids, concern.IDs...)
	}
	return flow.Evidence{Met: true, Concerns: concerns, Hash: flow.ConcernID(ids...)}, nil
}

func hasConcern(concerns []flow.Concern, wanted flow.Concern) bool {
	return slices.ContainsFunc(concerns, func(c flow.Concern) bool { return slices.Equal(c.IDs, wanted.IDs) })
}

func (w *world) weakenings() ([]flow.Concern, error) {
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	judges := judgesOf(changes, commandsOf(w.Flow))
	for step, e := range w.Flow.Expectations {
		if e.Run != nil && e.Run.Named != nil && step.Each == nil {
			lines, _ := w.query(e.Run.Named) // That expectation reports a file that cannot be read.
			judges.AddSettingsOf(lines)
		}
	}
	return w.weakeningsIn(changes, judges)
}

func commandsOf(f *flow.Definition) (lines []string) {
	for _, e := range f.Expectations {
		if e.Run != nil && e.Run.Named == nil && !e.HasLateCommand() {
			lines = append(lines, e.Run.String())
		}
	}
	return lines
}

// judgesOf returns what judges the work under some commands.
func judgesOf(changes *changeset.Set, commands []string) *safeguard.Judges {
	return safeguard.Of(changes.Tree.Prefix, commands, func(name string) []byte {
		content, _ := changes.Before(name) // A file that cannot be read leads to no others.
		return content
	})
}

func (b *bench) weakeningsIn(changes *changeset.Set, judges *safeguard.Judges) ([]flow.Concern, error) {
	isSafeguarded := runtimefile.SafeguardedMatcher(b.allKits())
	judges.AddFiles(func(name string) bool {
		inWorkspace, isInside := strings.CutPrefix(name, changes.Tree.Prefix)
		return isInside && isSafeguarded(inWorkspace)
	})
	files := slices.DeleteFunc(slices.Clone(changes.Files), func(f changeset.File) bool {
		// An update of a kit before the run is no part of its work.
		isEarlierUpdate := !f.IsOwn() && safeguard.IsKits(f.Path) && path.Base(f.Path) != workspace.ConfigFile
		return f.IsAsCommitted || f.Old() == f.Now || b.wrote[f.Path] || isEarlierUpdate || !judges.Covers(f.Path)
	})
	var ids []string
	for _, f := range files {
		ids = append(ids, f.Old())
	}
	if err := changes.Load(ids...); err != nil {
		return nil, err
	}
	var judged []safeguard.Change
	for _, f := range files {
		old, _ := changes.Content(f.Old()) // It is loaded.
		now, err := changes.Present(f.Path)
		if err != nil {
			return nil, err
		}
		judged = append(judged, safeguard.Change{Path: f.Path, Old: old, New: now})
	}
	return judges.Concerns(judged), nil
}
