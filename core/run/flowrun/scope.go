package flowrun

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file holds a run's changes to the bounds of a changes block.

func (w *world) inspectScope(step *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	scope := e.Scope
	changes, err := w.changes()
	if err != nil {
		return flow.Evidence{}, err
	}
	own := slices.DeleteFunc(slices.Clone(changes.Files), func(f changeset.File) bool {
		return !f.IsOwn() || !w.isCode(f.Path)
	})
	if step.Element != nil {
		own = w.ofPass(step, e, own)
	}
	edits, err := changes.Edits(own)
	if err != nil {
		return flow.Evidence{}, err
	}
	// Tests and dependencies may be added anywhere. The safeguards see to the old tests.
	counted := slices.DeleteFunc(slices.Sorted(maps.Keys(edits)), func(name string) bool {
		if w.isWithin(scope.Except, name) {
			return true
		}
		if !safeguard.IsDependencyList(name) {
			return safeguard.IsTest(name)
		}
		c := safeguard.Change{Path: name}
		c.Old, _ = changes.Before(name) // Both were just read for the edits.
		c.New, _ = changes.Present(name)
		return safeguard.OnlyListsDependencies(c)
	})
	evidence := flow.Evidence{Note: "besides tests, " + wording.Count(len(counted), "file") + " changed"}
	if scope.MaxFiles > 0 {
		evidence.Note += fmt.Sprintf(", of at most %d", scope.MaxFiles)
	}
	if changed, where := w.countForMinimum(scope, own); changed < scope.MinFiles {
		evidence.Faults = []string{"the run has changed " + wording.Count(changed, "file") + where}
		evidence.Fix = "Do the work that the step asks for."
	}
	if scope.MaxFiles > 0 && len(counted) > scope.MaxFiles {
		for _, name := range counted {
			evidence.Faults = append(evidence.Faults, "is one of too many files: "+name)
		}
		evidence.Fix = "Undo what is not needed, or use a flow for a larger change."
	}
	if scope.MaxLines > 0 {
		lines := changedLines(changes, counted)
		evidence.Note += fmt.Sprintf(", in %s of at most %d", wording.Count(lines, "line"), scope.MaxLines)
		if lines > scope.MaxLines {
			evidence.Faults = append(evidence.Faults, fmt.Sprintf("more than %d lines have changed", scope.MaxLines))
			evidence.Fix = "Undo what is not needed, or use a flow for a larger change."
		}
	}
	if scope.OnFail != "" && evidence.Faults != nil {
		evidence.Fix = "The change has outgrown these bounds. Keep the work, and go on from the step below."
	}
	if scope.Within != nil {
		w.checkWithin(scope.Within, counted, &evidence)
		w.noteUntouched(scope.Within, own, &evidence)
	}
	evidence.Faults = flow.FirstLines(evidence.Faults, 50)
	evidence.Met, evidence.Hash = len(evidence.Faults) == 0, flow.ConcernID(append(counted, evidence.Note)...)
	return evidence, nil
}

func (w *world) checkWithin(within *flow.Query, names []string, evidence *flow.Evidence) {
	globs, err := w.query(within)
	if err != nil {
		evidence.Faults = append(evidence.Faults, "cannot tell which files are allowed: "+err.Error())
		evidence.Fix = "Correct the file that lists them."
		return
	}
	evidence.Note += "; allowed are " + flow.CodeSpans(slices.Compact(slices.Sorted(slices.Values(globs))), 10)
	for _, name := range names {
		if !w.isWithin(globs, name) {
			evidence.Faults = append(evidence.Faults, "is outside the allowed files: "+name)
			evidence.Fix = "Undo these changes, unless the work needs them."
		}
	}
}

// countForMinimum leaves out the files that are free, such as new tests, unless the bounds name them.
func (w *world) countForMinimum(scope *flow.Scope, files []changeset.File) (changed int, where string) {
	if scope.Within == nil {
		return len(files), ""
	}
	globs, _ := w.query(scope.Within) // The check of those bounds reports a list that cannot be read.
	for _, f := range files {
		if w.isWithin(globs, f.Path) {
			changed++
		}
	}
	return changed, " of those that it is to change"
}

// noteUntouched shows the reviewer what was planned and not done.
func (w *world) noteUntouched(within *flow.Query, files []changeset.File, evidence *flow.Evidence) {
	globs, _ := w.query(within) // The check of those bounds reports a list that cannot be read.
	untouched := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(globs))), func(glob string) bool {
		return slices.ContainsFunc(files, func(f changeset.File) bool { return w.isWithin([]string{glob}, f.Path) })
	})
	if len(untouched) > 0 && len(files) > 0 {
		evidence.Note += "; nothing has changed in " + flow.CodeSpans(untouched, 10)
	}
}

func (w *world) isWithin(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Join(w.seen.Prefix, filepath.ToSlash(strings.TrimSpace(glob)))
		// A path may have brackets in it, as those of many web frameworks do.
		return glob == "." || paths.Within(name, glob) || treehash.Matches(glob, name)
	})
}

// changedLines counts the lines of some files that differ in more than their layout.
func changedLines(changes *changeset.Set, names []string) (lines int) {
	for _, name := range names {
		old, _ := changes.Before(name) // Both were just read for the edits.
		now, _ := changes.Present(name)
		for _, c := range codetext.Changes(codetext.Read(name, old), codetext.Read(name, now)) {
			lines += max(c.End-c.Start, c.NewEnd-c.NewStart)
		}
	}
	return lines
}

// ofPass picks the changed files that one pass answers for. That leaves out the work of earlier steps, and what the
// other passes have done within their own files. In a parallel step, they may have done that at any time.
func (w *world) ofPass(pass *flow.Step, e *flow.Expectation, files []changeset.File) []changeset.File {
	var own, others []string
	for _, other := range w.Passes(pass.Name) {
		if bound := other.Expectation(e.Name); bound != nil && bound.Scope.Within != nil {
			globs, _ := w.query(bound.Scope.Within) // Each pass reports its own list.
			if other.Name == pass.Name {
				own = globs
			} else {
				others = append(others, globs...)
			}
		}
	}
	before := w.ChangedBefore(pass)
	isAsIn := func(ids map[string]string, f changeset.File) bool {
		id, hadChanged := ids[f.Path]
		return hadChanged && id == f.Now
	}
	return slices.DeleteFunc(files, func(f changeset.File) bool {
		switch {
		case e.Scope.Within == nil:
			return isAsIn(before.Pass, f)
		case w.isWithin(own, f.Path):
			return isAsIn(before.First, f)
		}
		return isAsIn(before.Step, f) || w.isWithin(others, f.Path) && (pass.Parallel || isAsIn(before.Pass, f))
	})
}
