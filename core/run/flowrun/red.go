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
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file decides whether a command has failed as it must, and ties the pass that follows to that failure.

// fail runs a command that must fail.
func (w *world) fail(j job) (flow.Evidence, error) {
	t, err := w.steady(j)
	if err != nil {
		return flow.Evidence{}, err
	}
	evidence := cutShort(j, t)
	if evidence == nil {
		evidence, err = w.judgeRed(j, t)
	}
	if err == nil && evidence.Met && w.tiesRed(j.Program) {
		err = w.freeze(evidence)
	}
	if err != nil {
		return flow.Evidence{}, err
	}
	evidence.Output, evidence.Wrote = w.workspace.Show(j.output), t.wrote
	return *evidence, nil
}

func (w *world) tiesRed(p *flow.Program) bool { return w.Base != nil && (p.Tests == nil || *p.Tests) }

func (w *world) judgeRed(j job, t *trial) (*flow.Evidence, error) {
	switch {
	case t.OK():
		return &flow.Evidence{Note: t.ended() + ", but it must fail"}, nil
	case !j.runsTests:
		return &flow.Evidence{Met: true, Note: t.ended() + ", as it must"}, nil
	}
	base, err := w.baseline(j)
	if err != nil {
		return nil, err
	}
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	refuse := func(fix string, faults ...string) (*flow.Evidence, error) {
		return &flow.Evidence{Note: t.ended() + ", but not through a failing test", Faults: faults, Fix: fix}, nil
	}
	const mendBuild = "Red is a test that runs and fails. " +
		"Mend this first; a stub may stand in for code that is still to come."
	if t.results.Tests == nil {
		switch {
		case base.Count(results.Passed) > 0:
			return refuse(mendBuild, "no test ran, though this command ran tests at the base")
		case base.Status != 0 && len(w.Targets) == 0 && !slices.ContainsFunc(changes.Files, w.isWork):
			return refuse(w.adviceOnTargets(), "it failed at the base too, and no file has changed")
		case base.Status != 0:
			return &flow.Evidence{
				Met: true, Note: t.ended() + ", as it must, but it failed at the base too" + byStatusAlone,
			}, nil
		}
		return &flow.Evidence{Met: true, Note: t.ended() + ", as it must" + byStatusAlone}, nil
	}
	c := t.results.Compare(base)
	isBroken := func(name string) bool { return t.results.Tests[name] == results.Broken }
	if broken := slices.DeleteFunc(slices.Concat(c.New, c.Regressed), not(isBroken)); len(broken) > 0 {
		return refuse(mendBuild, namesOf(t.results, broken)...)
	}
	red := c.New
	for _, typed := range w.Targets {
		isNoFailure := func(name string) bool { return t.results.Tests[name] != results.Failed }
		red = append(red, slices.DeleteFunc(t.results.Matching(typed), isNoFailure)...)
	}
	judges := judgesOf(changes, commandsOf(w.Flow))
	hasChangedTests := slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		return judges.HoldsTests(f.Path)
	})
	if len(red) == 0 && len(c.Regressed) > 0 && hasChangedTests {
		red, err = w.stillFailing(j, c.Regressed)
	}
	switch {
	case err != nil:
		return nil, err
	case len(red) > 0:
		slices.Sort(red)
		red = slices.Compact(red)
		note := t.ended() + ", as it must: " + wording.Count(len(red), "test") + " failed"
		return &flow.Evidence{
			Met: true, Note: note, Tests: &flow.Tests{Passed: t.results.Count(results.Passed), Red: red},
		}, nil
	case len(t.results.With(results.Passed, results.Failed)) == 0 && len(c.Known) > 0:
		const fix = "No test runs, and none did at the base. Tell the user that the test command does not work."
		return refuse(fix, namesOf(t.results, c.Known)...)
	case len(c.Known) > 0:
		return refuse(w.adviceOnTargets(), "these failed at the base already: "+wording.Some(c.Known, 5))
	case len(c.Regressed) > 0:
		fault := "only old tests fail, by chance or since the code has changed: " + wording.Some(c.Regressed, 5)
		return refuse("Add a test that shows what is wrong.", fault)
	}
	return refuse(mendBuild, "the command failed, though no test did")
}

func not(test func(string) bool) func(string) bool {
	return func(name string) bool { return !test(name) }
}

func (w *world) adviceOnTargets() string {
	return "Add a test that shows what is wrong. If one that fails already is what this run is to mend, name it: " +
		"`kit flow next --target TEST --run " + w.id + "`."
}

// stillFailing runs the command again, since an old test may have failed by chance.
func (w *world) stillFailing(j job, names []string) ([]string, error) {
	t, err := w.steady(j)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return t.results.Tests[name] != results.Failed
	}), nil
}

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
		c := safeguard.Change{Path: name, Old: judges.TestsIn(name, then), New: judges.TestsIn(name, now)}
		if concern := safeguard.Thaw(judges.TestsIn(name, base), c); concern != nil && len(c.Old) > 0 {
			concerns = append(concerns, *concern)
		}
	}
	return concerns, nil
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
	if !slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		then, hadChanged := red.Changed[f.Path]
		return w.isWork(f) && !safeguard.IsTest(f.Path) && (hadChanged && then != f.Now || !hadChanged && f.IsOwn())
	}) {
		evidence.Met, evidence.Holds, evidence.Output = false, true, ""
		evidence.Faults = []string{"it failed before and passes now, though no file besides the tests holds a fix"}
		evidence.Fix = "The fix must be in a file that git would commit. If the test is flaky, make it fail reliably."
	}
	return nil
}
