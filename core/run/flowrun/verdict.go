package flowrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file decides whether a command has passed.

// mostNamed is how many tests the faults of a command name.
const mostNamed = 20

// standard is what a command's tests are held to.
type standard struct {
	// base has the results before the work. It has no tests if none are known.
	base *results.Results
	// newerBase, if set, returns those of a commit that the work has moved to since.
	// It is asked only where that matters.
	newerBase func() (*results.Results, error)
	// mustPass has the tests that have to pass, whatever they did at the base.
	// They may be absent unless isWhole is set.
	mustPass []string
	// isWhole means that the command is the one that the base's results and those tests are from.
	isWhole bool
	// failedEarlier is as [flow.State.Failed].
	failedEarlier map[string]int
	// earlierRuns are those that were left unfinished on the same base.
	earlierRuns []flow.EarlierRun
	// editsSince returns how the red tests of such a run have changed.
	editsSince func(run flow.EarlierRun, now, base *results.Results) []flow.Concern
	// mayBeEmpty lets a run of no tests pass.
	mayBeEmpty bool
	// targets has further such tests, as they were typed.
	targets []string
}

// cutShort returns the evidence of a trial that says nothing about the code, or nil.
func cutShort(j job, t *trial) *flow.Evidence {
	switch {
	case t.TimedOut:
		return &flow.Evidence{Note: fmt.Sprintf("timed out after %s", time.Duration(j.Timeout)*time.Second)}
	case t.DidNotStart():
		return &flow.Evidence{Note: fmt.Sprintf("could not be started (status %d)", t.Status)}
	case t.Stopped():
		return &flow.Evidence{Note: fmt.Sprintf("was ended by a signal (status %d)", t.Status)}
	case t.unsteady != nil:
		return &flow.Evidence{
			Note: t.ended() + ", on no steady tree", Holds: true,
			Faults: []string{"files changed each time that it ran: " + wording.Some(t.unsteady, 5)},
			Fix: "Change no file while it runs. If the command itself rewrites these, have git ignore them, " +
				"or set `watch`.",
		}
	case t.unreadable != nil:
		return &flow.Evidence{
			Note: t.ended(), Holds: true, Faults: []string{t.unreadable.Error()}, Fix: "Correct the setting `results`.",
		}
	}
	return nil
}

func (t *trial) ended() string {
	text := fmt.Sprintf("exited %d after %.1fs", t.Status, t.Took.Seconds())
	if t.filters != nil {
		text += " (the environment picks its tests, with " + strings.Join(t.filters, " and ") + ")"
	}
	return text
}

// pass runs a command that must pass. It tries again where only old tests fail, since those may be flaky.
func (b *bench) pass(j job, s standard) (flow.Evidence, error) {
	const quick = 30 * time.Second
	var flaky []string
	for run := 1; ; run++ {
		t, err := b.steady(j)
		if err != nil {
			return flow.Evidence{}, err
		}
		evidence := cutShort(j, t)
		var suspects []string
		if evidence == nil {
			if err := s.followBase(t); err != nil {
				return flow.Evidence{}, err
			}
			evidence, suspects = s.judge(j, t)
		}
		if suspects != nil && (run == 1 || run == 2 && t.Took < quick) {
			b.progress("Trying again, since these did not fail like this at the base: " + wording.Some(suspects, 3))
			flaky = append(flaky, suspects...)
			continue
		}
		if evidence.Met && evidence.Tests != nil {
			slices.Sort(flaky)
			evidence.Tests.Flaky = slices.Compact(flaky)
		}
		evidence.Output, evidence.Wrote = b.workspace.Show(j.output), t.wrote
		return *evidence, nil
	}
}

// followBase changes to the newer base's results, if the present ones would count something against the work.
func (s *standard) followBase(t *trial) error {
	if s.newerBase == nil || t.results.Tests == nil {
		return nil
	}
	c := t.results.Compare(s.base)
	isOwn := func(name string) bool { return slices.Contains(s.mustPass, name) }
	if len(slices.DeleteFunc(slices.Concat(c.New, c.Regressed), isOwn)) == 0 && (!s.isWhole || len(c.Lost) == 0) {
		return nil
	}
	newer, err := s.newerBase()
	// A copy in which most tests cannot run would let any of them go missing.
	if err == nil && newer.Tests != nil && 2*newer.Count(results.Passed) >= s.base.Count(results.Passed) {
		s.base = newer
	}
	s.newerBase = nil
	return err
}

// judge also returns the failed tests, if all of them may be flaky.
func (s *standard) judge(j job, t *trial) (_ *flow.Evidence, suspects []string) {
	now := t.results
	if now.Tests == nil {
		return s.judgeByStatus(j, t), nil
	}
	c := now.Compare(s.base)
	mustPass := slices.Clone(s.mustPass)
	for _, typed := range s.targets {
		mustPass = append(mustPass, now.Matching(typed)...)
	}
	if !s.isWhole {
		mustPass = append(mustPass, now.Picked(s.base, c.Known)...)
	}
	isWanted := func(name string) bool { return slices.Contains(mustPass, name) }
	tests := &flow.Tests{
		Passed: now.Count(results.Passed), Skipped: now.Count(results.Skipped),
		Known: slices.DeleteFunc(slices.Clone(c.Known), isWanted),
	}
	if !s.isWhole {
		tests.NewlySkipped = now.NewlySkipped(s.base)
	}
	failed := slices.DeleteFunc(now.With(results.Failed, results.Broken), func(name string) bool {
		_, isKnown := slices.BinarySearch(tests.Known, name)
		return isKnown
	})
	evidence := &flow.Evidence{
		Note: t.ended() + countsOf(tests, len(failed)), Tests: tests, Faults: namesOf(now, failed),
	}
	for _, name := range s.mustPass {
		name = s.presentName(name, now, tests.Green)
		switch outcome := now.Tests[name]; {
		case outcome == results.Passed:
			tests.Green = append(tests.Green, name)
		case failed == nil && (outcome == results.Skipped || outcome == 0 && s.isWhole):
			evidence.Faults = append(evidence.Faults, "was red, and no longer runs: "+name)
			evidence.Fix = "Bring the test back, and make it pass."
		}
	}
	isExplained := t.OK() || len(tests.Known) > 0 && (t.Status == s.base.Status || !s.isWhole)
	switch {
	case len(failed) > 0:
		if len(failed) == len(c.Regressed) && !slices.ContainsFunc(failed, isWanted) {
			suspects = failed
		}
		if now.HasStoppedEarly && s.base.Count(results.Failed) > 0 && !slices.ContainsFunc(failed, s.base.Has) {
			evidence.Fix = "At the base the runner stopped at an earlier failure, so these may have failed there too."
		}
	case !isExplained:
		evidence.Faults = append(evidence.Faults, "the command failed, though no test did")
	case tests.Passed == 0 && !s.mayBeEmpty:
		evidence.Faults = append(evidence.Faults, "no test ran and passed")
		evidence.Fix = "Write the test, or correct the command, so that one runs."
	}
	evidence.Met = len(evidence.Faults) == 0
	if evidence.Met && now.HasStoppedEarly && len(tests.Known) > 0 {
		const title = "the runner stops at a test that failed at the base too, so the tests after it did not run"
		evidence.Concerns = append(evidence.Concerns, flow.NewConcern(title, namesOf(now, tests.Known), tests.Known...))
	}
	if s.isWhole {
		s.compareNames(now, c, evidence)
	}
	return evidence, suspects
}

// presentName returns the name of a red test, or that of a new one which it has been renumbered or moved to.
// taken has the names that stand for other red tests.
func (s *standard) presentName(name string, now *results.Results, taken []string) string {
	if now.Has(name) {
		return name
	}
	for _, other := range slices.Concat(now.Renumbered(name), now.Moved(name)) {
		if !s.base.Has(other) && !slices.Contains(s.mustPass, other) && !slices.Contains(taken, other) {
			return other
		}
	}
	return name
}

// noteNewTests counts the tests that the base does not have, and names those of them that fail.
func noteNewTests(tests *flow.Tests, now, base *results.Results, c results.Comparison) {
	for name := range now.Tests {
		if base.Tests[name] == 0 {
			tests.Added++
		}
	}
	tests.Failed = slices.DeleteFunc(slices.Clone(c.New[:min(len(c.New), mostNamed)]), func(name string) bool {
		return now.Tests[name] != results.Failed
	})
}

// compareNames raises a concern for each test that has gone missing.
func (s *standard) compareNames(now *results.Results, c results.Comparison, evidence *flow.Evidence) {
	noteNewTests(evidence.Tests, now, s.base, c)
	if !evidence.Met {
		return
	}
	raise := func(lost []string, what string) {
		if len(lost) > 0 {
			evidence.Concerns = append(evidence.Concerns, lostConcern(lost, what))
		}
	}
	raise(c.Lost, "passed at the base")
	raise(dropped(s.failedEarlier, now, evidence.Tests.Added), "failed earlier in this run")
	for _, run := range s.earlierRuns {
		evidence.Concerns = append(evidence.Concerns, s.editsSince(run, now, s.base)...)
		// With none of that run's tests left, this one is about something else. Its report names them all the same.
		kept := slices.DeleteFunc(slices.Collect(maps.Keys(run.Failed)), not(now.Has))
		inBase := slices.DeleteFunc(slices.Clone(kept), not(s.base.Has))
		if len(kept) == 0 {
			continue
		}
		raise(dropped(run.Failed, now, evidence.Tests.Added+len(inBase)), "failed in run "+run.Run)
		// The red tests of a run that is still open are for that one to mend.
		failing := slices.DeleteFunc(now.With(results.Failed), func(name string) bool { return run.Failed[name] == 0 })
		if run.Phase == flow.Cancelled && len(failing) > 0 {
			title := "tests that run " + run.Run + " wrote and gave up still fail"
			evidence.Concerns = append(evidence.Concerns, flow.NewConcern(title, namesOf(now, failing), failing...))
		}
	}
}

// dropped returns those of some failed tests that no longer run. added counts the new tests that there are now.
// As long as there are as many of those as when a test failed, one that is gone has only been renamed.
func dropped(failed map[string]int, now *results.Results, added int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(failed)), func(name string) bool {
		return now.Tests[name] != results.Skipped && (now.Tests[name] != 0 || added >= failed[name])
	})
}

func (s *standard) judgeByStatus(j job, t *trial) *flow.Evidence {
	evidence := &flow.Evidence{Note: t.ended()}
	switch hadTests := s.isWhole && (s.base.Count(results.Passed) > 0 || len(s.mustPass) > 0); {
	case !t.OK():
	case hadTests:
		evidence.Faults = []string{"no test ran, though this command ran tests before"}
		evidence.Fix = "Restore what the command runs."
	case j.Results != "":
		evidence.Faults, evidence.Holds = []string{"it wrote no results to " + j.Results}, true
		evidence.Fix = "Have the command write them, or correct the setting."
	default:
		evidence.Met = true
		if j.runsTests {
			evidence.Note += byStatusAlone
		}
	}
	return evidence
}

const byStatusAlone = " (the exit status alone: kit saw no tests by name)"

func countsOf(tests *flow.Tests, failed int) string {
	text := ": " + wording.Count(tests.Passed, "test") + " passed"
	for _, count := range []struct {
		n    int
		what string
	}{{failed, "failed"}, {len(tests.Known), "failed as at the base"}, {tests.Skipped, "skipped"}} {
		if count.n > 0 {
			text += fmt.Sprintf(", %d %s", count.n, count.what)
		}
	}
	return text
}

func namesOf(now *results.Results, failed []string) (faults []string) {
	for _, name := range failed {
		if now.Tests[name] == results.Broken {
			faults = append(faults, "does not build or load: "+name)
		} else {
			faults = append(faults, "fails: "+name)
		}
	}
	return flow.FirstLines(faults, mostNamed)
}

// lostConcern has an id for each test, so that an acceptance holds for any part of them.
func lostConcern(lost []string, what string) flow.Concern {
	var lines, ids []string
	for _, name := range lost {
		lines, ids = append(lines, "-"+name), append(ids, flow.ConcernID("lost", name))
	}
	concern := flow.NewConcern("lost or skipped: "+wording.Count(len(lost), "test")+" that "+what, lines)
	concern.IDs = ids
	return concern
}
