package flowrun

import (
	"slices"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file tries a run's tests on the code of its base, where those that were red must fail.

// failsOnOldCode tries the present tests on the code of the base, unless the red has shown just that. It has not if
// the code had been changed by then, or if the tests have gained a file since, such as the output that they expect.
// Where the base cannot tell, green gets a line for the report.
func (w *world) failsOnOldCode(j job, red *flow.Evidence, changes *changeset.Set, green *flow.Evidence) (bool, error) {
	hasEditedTests := slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		return safeguard.IsTest(f.Path) && hasChangedSince(red, f)
	})
	hadChangedCode, uncommitted := w.codeAtRed(red, changes)
	if !hadChangedCode && !hasEditedTests || !j.runsTests || !w.canTryOnOldCode(red, changes) {
		return true, nil
	}
	old, err := w.tryOnOldCode(j, changes)
	if err != nil {
		return false, err
	}
	allPass, someFail := old.Status == 0, true
	var passing []string
	if red.Tests != nil && green.Tests != nil {
		passing, someFail = passingIn(old, green.Tests.Green)
		allPass = len(passing) == len(green.Tests.Green)
	}
	switch {
	case allPass && uncommitted == nil:
		return false, nil
	case allPass:
		green.Lines = append(green.Lines, "The red tests pass on the code of the base. "+
			"They failed only with changes that were not committed at the start: "+wording.Some(uncommitted, 5))
	case passing != nil && hasEditedTests:
		green.Concerns = append(green.Concerns, curedConcern(passing))
	case passing != nil:
		green.Lines = append(green.Lines, "These were red only on code that was changed already, "+
			"and pass on that of the base: "+wording.Some(passing, 5))
	case !someFail:
		green.Lines = append(green.Lines, "The red tests do not build or load on the code of the base. "+
			"They were seen to fail only on code that was changed already.")
	}
	return true, nil
}

// codeAtRed reports whether a red was seen on other code than the base's. It lists the files of that code which were
// changed before the run began, and still are.
func (w *world) codeAtRed(red *flow.Evidence, changes *changeset.Set) (wasChanged bool, uncommitted []string) {
	for _, f := range changes.Files {
		if safeguard.IsTest(f.Path) || !w.isCode(f.Path) || !codetext.IsCode(f.Path) {
			continue
		}
		_, isInRed := red.Changed[f.Path]
		wasChanged = wasChanged || isInRed || f.AtStart != f.Committed
		if f.AtStart != f.Committed && !f.IsAsCommitted {
			uncommitted = append(uncommitted, f.Path)
		}
	}
	for name := range red.Changed {
		isUndone := changes.Find(name) == nil
		wasChanged = wasChanged || isUndone && w.isCode(name)
	}
	return wasChanged, uncommitted
}

// canTryOnOldCode is false if a red test stands in a file of code, since that file would bring the fix along.
func (w *world) canTryOnOldCode(red *flow.Evidence, changes *changeset.Set) bool {
	judges := judgesOf(changes, commandsOf(w.Flow))
	for name, id := range red.Frozen {
		then, _ := changes.Content(red.Changed[name]) // It was read for the frozen tests.
		before, _ := changes.Content(id)
		if !safeguard.IsTest(name) && judges.TestsDiffer(name, before, then) {
			return false
		}
	}
	return changes.Commit != "" && changedTests(changes) != nil
}

func (w *world) tryOnOldCode(j job, changes *changeset.Set) (*results.Results, error) {
	return w.tryInCopy(j, changes.Commit, changes.Tree, changedTests(changes)...)
}

func changedTests(changes *changeset.Set) (names []string) {
	for _, f := range changes.Files {
		if safeguard.IsTest(f.Path) {
			names = append(names, f.Path)
		}
	}
	return names
}

// passingIn returns those of the tests that pass under each number that they may have.
func passingIn(r *results.Results, names []string) (passing []string, someFail bool) {
	for _, name := range names {
		outcomes := []results.Outcome{r.Tests[name]}
		for _, other := range r.Renumbered(name) {
			outcomes = append(outcomes, r.Tests[other])
		}
		someFail = someFail || slices.Contains(outcomes, results.Failed)
		if !slices.ContainsFunc(outcomes, func(o results.Outcome) bool { return o != results.Passed }) {
			passing = append(passing, name)
		}
	}
	return passing, someFail
}

func curedConcern(names []string) flow.Concern {
	return flow.NewConcern("tests that were red now pass without a fix, since the tests have gained lines",
		names, names...)
}
