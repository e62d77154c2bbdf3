package flowrun

import (
	"errors"
	"slices"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file decides whether a command has failed as it must.

// fail runs a command that must fail.
func (w *world) fail(j job) (flow.Evidence, error) {
	t, err := w.steady(j)
	if err != nil {
		return flow.Evidence{}, err
	}
	evidence := cutShort(j, t)
	switch {
	case evidence != nil:
	case t.OK():
		evidence = &flow.Evidence{Note: t.ended() + ", but it must fail"}
	default:
		evidence, err = w.takeRed(j, t)
	}
	if err != nil {
		return flow.Evidence{}, err
	}
	evidence.Output, evidence.Wrote = w.workspace.Show(j.output), t.wrote
	return *evidence, nil
}

func (w *world) tiesRed(p *flow.Program) bool { return w.Base != nil && (p.Tests == nil || *p.Tests) }

// takeRed judges a failure, and freezes the tests of one that counts.
func (w *world) takeRed(j job, t *trial) (*flow.Evidence, error) {
	base, err := w.baseline(j)
	if err != nil {
		return nil, err
	}
	red, err := w.judgeRed(j, t, base)
	if err != nil || !red.Met || !w.tiesRed(j.Program) {
		return red, err
	}
	return red, errors.Join(w.freeze(red), w.compareWithEarlierRed(j, t.results, base, red))
}

func (w *world) judgeRed(j job, t *trial, base *results.Results) (*flow.Evidence, error) {
	if !j.runsTests {
		return &flow.Evidence{Met: true, Note: t.ended() + ", as it must"}, nil
	}
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	refuse := func(fix string, faults ...string) (*flow.Evidence, error) {
		return &flow.Evidence{Note: t.ended() + ", but no new test has failed", Faults: faults, Fix: fix}, nil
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
	if len(red) == 0 && len(c.Regressed) > 0 && w.hasChangedTests(changes) {
		red, err = w.stillFailing(j, c.Regressed)
	}
	switch {
	case err != nil:
		return nil, err
	case len(red) > 0:
		slices.Sort(red)
		red = slices.Compact(red)
		note := t.ended() + ", as it must: " + wording.Count(len(red), "test") + " failed"
		tests := &flow.Tests{Passed: t.results.Count(results.Passed), Red: red}
		noteNewTests(tests, t.results, base, c)
		return &flow.Evidence{Met: true, Note: note, Tests: tests}, nil
	case len(t.results.With(results.Passed, results.Failed)) == 0 && len(c.Known) > 0:
		const fix = "No test runs, and none did at the base. Tell the user that the test command does not work."
		return refuse(fix, namesOf(t.results, c.Known)...)
	case len(c.Known) > 0 && t.results.HasStoppedEarly:
		fault := "the runner stops at these, which failed at the base already: " + wording.Some(c.Known, 5)
		const advice = "A new test that comes after them is never reached, so tell the user. "
		return refuse(advice+w.adviceOnTargets(), fault)
	case len(c.Known) > 0:
		return refuse(w.adviceOnTargets(), "these failed at the base already: "+wording.Some(c.Known, 5))
	case len(c.Regressed) > 0:
		fault := "only old tests fail, by chance or since the code has changed: " + wording.Some(c.Regressed, 5)
		return refuse("Add a test that shows what is wrong.", fault)
	}
	return refuse(mendBuild, "the command failed, though no test did")
}

// hasChangedTests looks into each file, since one with tests in it can change in its code alone.
func (w *world) hasChangedTests(changes *changeset.Set) bool {
	judges := judgesOf(changes, commandsOf(w.Flow))
	return slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		if safeguard.IsTest(f.Path) {
			return true
		}
		if !judges.HoldsTests(f.Path) {
			return false
		}
		// A file that cannot be read is reported by the safeguards.
		old, _ := changes.Content(f.Old())
		now, _ := changes.Present(f.Path)
		return judges.TestsDiffer(f.Path, old, now)
	})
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
