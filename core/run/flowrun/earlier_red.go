package flowrun

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file holds the tests to an earlier red: one from before a route back, or one of a run that was given up.

// compareWithEarlierRed is for a red that is taken again with other tests. The report shows how those have changed.
// A person is asked if they have only lost lines, or if one of them now passes without any fix.
func (w *world) compareWithEarlierRed(j job, now, base *results.Results, red *flow.Evidence) error {
	then, earlier := w.earlierRed(j, now, base)
	if earlier == nil {
		return nil
	}
	red.Lines = slices.Clone(earlier.Lines)
	edits, err := then.thawed(earlier)
	if err != nil {
		return err
	}
	cured, err := w.curedByEdits(j, earlier, red)
	if err != nil {
		return err
	}
	if len(edits) == 0 && slices.ContainsFunc(cured, not(base.Has)) {
		red.Concerns = append(red.Concerns, curedConcern(cured))
	}
	// Of a test that is gone as a whole, the gate that wants it green can tell whether another has taken its place.
	hasSameTests := earlier.Tests != nil && red.Tests != nil &&
		(red.Tests.Added >= earlier.Tests.Added || !slices.ContainsFunc(earlier.Tests.Red, not(now.Has)))
	for _, edit := range edits {
		red.Lines = append(append(red.Lines, "Since an earlier red, "+edit.Title), flow.FirstLines(edit.Lines, 12)...)
		onlyLoses := !slices.ContainsFunc(edit.Lines, func(line string) bool { return strings.HasPrefix(line, "+") })
		switch {
		case cured != nil:
			edit.Title = wording.Some(cured, 3) + " was red, and now passes without a fix: " + edit.Title
			red.Concerns = append(red.Concerns, edit)
		case onlyLoses && hasSameTests:
			edit.Title = "since the first red, " + edit.Title
			red.Concerns = append(red.Concerns, edit)
		}
	}
	return nil
}

// earlierRed returns the last red of a command, and the run that keeps its tests. Where this run has had none, that
// is the latest which an agent gave up, if some of its tests are still here.
func (w *world) earlierRed(j job, now, base *results.Results) (*world, *flow.Evidence) {
	if own := w.PassedReds[j.String()]; own != nil {
		return w, own
	}
	for _, run := range w.Base.Earlier {
		if then := w.resumed(run, now, base); then != nil && then.PassedReds[j.String()] != nil {
			return then, then.PassedReds[j.String()]
		}
	}
	return w, nil
}

// curedByEdits returns the tests of an earlier red that pass, as they are now, on the code of the base.
func (w *world) curedByEdits(j job, earlier, red *flow.Evidence) ([]string, error) {
	if earlier.Tests == nil || red.Tests == nil {
		return nil, nil
	}
	names := slices.DeleteFunc(slices.Clone(earlier.Tests.Red), func(name string) bool {
		return slices.Contains(red.Tests.Red, name)
	})
	changes, err := w.changes()
	if err != nil || len(names) == 0 || changes.Commit == "" {
		return nil, err
	}
	old, err := w.tryOnOldCode(j, changes)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return old.Tests[name] != results.Passed })
	if len(names) == 0 {
		return nil, nil
	}
	return names, nil
}

// resumed returns the world of an earlier run if some of its failing tests are here: a new one by its name, or a line
// that it had added to an old one. It is nil if this run is about something else, or that one is damaged.
func (w *world) resumed(run flow.EarlierRun, now, base *results.Results) *world {
	if run.Failed == nil && run.OldReds == nil {
		return nil
	}
	then := w.reopen(run)
	if then == nil {
		return nil
	}
	isHere := func(name string) bool { return now.Has(name) || slices.ContainsFunc(now.Moved(name), not(base.Has)) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(run.Failed)), isHere) ||
		run.OldReds != nil && slices.ContainsFunc(slices.Collect(maps.Values(then.PassedReds)), then.hasLineOf) {
		return then
	}
	return nil
}

// hasLineOf reports whether a file of tests still has one of the lines that were added to it for a red.
func (w *world) hasLineOf(red *flow.Evidence) bool {
	changes, err := w.changes()
	if err != nil {
		return false
	}
	for name, id := range red.Frozen {
		// A file that cannot be read has no lines.
		base, _ := changes.Content(id)
		then, _ := changes.Content(red.Changed[name])
		now, _ := changes.Present(name)
		if safeguard.KeepsAnAddedLine(base, safeguard.Change{Path: name, Old: then, New: now}) {
			return true
		}
	}
	return false
}

// editsSince returns how the red tests of an earlier run have changed. It leaves out the files that this run has
// shown red itself, since they were compared then.
func (w *world) editsSince(run flow.EarlierRun, now, base *results.Results) (concerns []flow.Concern) {
	then := w.resumed(run, now, base)
	if then == nil {
		return nil
	}
	for _, command := range slices.Sorted(maps.Keys(then.PassedReds)) {
		red := *then.PassedReds[command]
		red.Frozen = maps.Clone(red.Frozen)
		for _, own := range w.PassedReds {
			maps.DeleteFunc(red.Frozen, func(name, _ string) bool {
				_, isOwn := own.Frozen[name]
				return isOwn
			})
		}
		edits, _ := then.thawed(&red) // Without its files, the run has nothing to compare with.
		for _, edit := range edits {
			edit.Title = "since the red of run " + run.Run + ", " + edit.Title
			concerns = append(concerns, edit)
		}
	}
	return concerns
}
