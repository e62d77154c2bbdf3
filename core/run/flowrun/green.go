package flowrun

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
)

// This file ties a pass to the failure before it.

// freeze notes each file that has changed so far, and keeps a copy of those with tests.
func (w *world) freeze(red *flow.Evidence) error {
	changes, err := w.changes()
	if err != nil {
		return err
	}
	judges := judgesOf(changes, commandsOf(w.Flow))
	red.Changed, red.Frozen = map[string]string{}, map[string]string{}
	for _, f := range changes.Files {
		// An untracked file that was there at the start has its copy, and the safeguards watch over it.
		if !f.IsOwn() && f.Committed == "" {
			continue
		}
		red.Changed[f.Path] = f.Now
		if f.Now != "" && judges.HoldsTests(f.Path) && !w.wrote[f.Path] {
			red.Frozen[f.Path] = f.Old()
		}
		isInFile := func(test string) bool { return results.GroupOf(test) == f.Path }
		if red.Tests != nil && !judges.HoldsTests(f.Path) && slices.ContainsFunc(red.Tests.Red, isInFile) {
			title := f.Path + " has red tests, but no name of a file of tests, so kit cannot freeze or guard its lines"
			red.Concerns = append(red.Concerns, flow.NewConcern(title, nil, "unguarded", f.Path))
		}
	}
	return changes.Keep(slices.Sorted(maps.Keys(red.Frozen)))
}

// thawed returns what has become of the tests that a run had written when its command failed.
func (w *world) thawed(red *flow.Evidence) (concerns []flow.Concern, err error) {
	if len(red.Frozen) == 0 {
		return nil, nil
	}
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	judges := judgesOf(changes, commandsOf(w.Flow))
	for _, name := range slices.Sorted(maps.Keys(red.Frozen)) {
		if now := changes.Tree.File(name); w.wrote[name] || now != nil && now.ID == red.Changed[name] {
			continue
		}
		base, unreadBase := changes.Content(red.Frozen[name])
		then, unreadThen := changes.Content(red.Changed[name])
		now, err := changes.Present(name)
		if err := errors.Join(unreadBase, unreadThen, err); err != nil {
			return nil, err
		}
		c := judges.OnlyTests(safeguard.Change{Path: name, Old: then, New: now})
		concern := safeguard.Thaw(judges.TestsIn(name, base), c)
		// A runner may pass over the new name. That shows only if the file has red tests that are known by name.
		mayMove := red.Tests != nil && len(red.Frozen) == 1
		if concern != nil && len(c.Old) > 0 && (!mayMove || !hasMoved(c, red, changes)) {
			concerns = append(concerns, *concern)
		}
	}
	return concerns, nil
}

// hasMoved reports whether a file of tests is gone only because another one has gained all of it since the red.
func hasMoved(gone safeguard.Change, red *flow.Evidence, changes *changeset.Set) (isHeld bool) {
	for _, f := range changes.Files {
		if gone.New != nil || !safeguard.IsTest(f.Path) || !hasChangedSince(red, f) {
			continue
		}
		// The safeguards report a file that cannot be read.
		old, _ := changes.Content(f.Old())
		now, _ := changes.Present(f.Path)
		if safeguard.IsWeakerCopy(gone, safeguard.Change{Path: f.Path, Old: old, New: now}) {
			return false
		}
		isHeld = isHeld || safeguard.IsHeldBy(gone, f.Path, now) || safeguard.IsPartOf(gone, now)
	}
	return isHeld
}

// KeepsTests reports whether the tests that made a command fail are as they were, or have only grown.
func (w *world) KeepsTests(red *flow.Evidence) (bool, error) {
	concerns, err := w.thawed(red)
	return len(concerns) == 0, err
}

// tieToRed takes back a pass that the tests themselves have brought about, or that no change explains.
func (w *world) tieToRed(step *flow.Step, j job, evidence *flow.Evidence) error {
	reds := w.Reds(step)
	for _, command := range slices.Sorted(maps.Keys(reds)) {
		concerns, err := w.thawed(reds[command])
		if err != nil {
			return err
		}
		for _, concern := range concerns {
			evidence.Faults = append(evidence.Faults, "since the red, "+concern.Title)
			evidence.Faults = append(evidence.Faults, flow.FirstLines(concern.Lines, 12)...)
			evidence.Met, evidence.Holds, evidence.Output = false, true, ""
			evidence.Fix = fmt.Sprintf("The tests that were red are frozen, so put them back. If they were wrong, "+
				"run `kit flow back %s --run %s`, and show the new ones failing without the fix.",
				w.RedStep(step), w.id)
		}
	}
	red := reds[j.String()]
	if red == nil || !evidence.Met {
		return nil
	}
	changes, err := w.changes()
	if err != nil {
		return err
	}
	isFixed := slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		return w.isWork(f) && !safeguard.IsTest(f.Path) && hasChangedSince(red, f)
	})
	fault := "it failed before and passes now, though no file besides the tests holds a fix"
	if isFixed {
		isFixed, err = w.failsOnOldCode(j, red, changes, evidence)
		fault = "the tests that were red pass on the code of the base too, so they do not show the change"
	}
	if !isFixed && err == nil {
		evidence.Met, evidence.Holds, evidence.Output = false, true, ""
		evidence.Faults = []string{fault}
		evidence.Fix = "The tests must fail on the code of the base, " +
			"and the fix must be in a file that git would commit."
	}
	return err
}

func hasChangedSince(red *flow.Evidence, f changeset.File) bool {
	if then, hadChanged := red.Changed[f.Path]; hadChanged {
		return then != f.Now
	}
	return f.IsOwn()
}
