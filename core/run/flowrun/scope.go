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
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file holds a run's changes to the bounds of a changes block.

func (w *world) inspectScope(scope *flow.Scope) (flow.Evidence, error) {
	changes, err := w.changes()
	if err != nil {
		return flow.Evidence{}, err
	}
	own := slices.DeleteFunc(slices.Clone(changes.Files), func(f changeset.File) bool {
		return !f.IsOwn() || !w.isCode(f.Path)
	})
	edits, err := changes.Edits(own)
	if err != nil {
		return flow.Evidence{}, err
	}
	// Tests and dependencies may be added anywhere. The safeguards see to the old tests.
	counted := slices.DeleteFunc(slices.Sorted(maps.Keys(edits)), func(name string) bool {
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
	if len(own) < scope.MinFiles {
		evidence.Faults = []string{fmt.Sprintf("the run has changed %s", wording.Count(len(own), "file"))}
		evidence.Fix = "Do the work that the step asks for."
	}
	if scope.MaxFiles > 0 && len(counted) > scope.MaxFiles {
		for _, name := range counted {
			evidence.Faults = append(evidence.Faults, "is one of too many files: "+name)
		}
		evidence.Fix = "Undo what is not needed, or use a flow for a larger change."
	}
	if scope.Within != nil {
		w.checkWithin(scope.Within, counted, &evidence)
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
		if !slices.ContainsFunc(globs, func(glob string) bool {
			glob = path.Join(w.seen.Prefix, filepath.ToSlash(strings.TrimSpace(glob)))
			// A path may have brackets in it, as those of many web frameworks do.
			return glob == "." || paths.Within(name, glob) || treehash.Matches(glob, name)
		}) {
			evidence.Faults = append(evidence.Faults, "is outside the allowed files: "+name)
			evidence.Fix = "Undo these changes, unless the work needs them."
		}
	}
}
