package flow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/flow"
)

func (w *world) next(t *testing.T, want flow.Move) *flow.Outcome {
	t.Helper()
	outcome, err := w.agent().Next()
	if err != nil || outcome.Move != want {
		t.Fatalf("next gave %+v, %v; want %s", outcome, err, want)
	}
	return outcome
}

func (w *world) approve(t *testing.T) {
	t.Helper()
	if _, err := w.person().Approve(""); err != nil {
		t.Fatal(err)
	}
}

func TestApprovalFollowsTheQuestionAndTheArtifact(t *testing.T) {
	w := start(step("plan", expect(flow.Approval, "go"), expect(flow.Artifact, "plan")))
	w.next(t, flow.MoveHeld)
	if _, err := w.person().Approve(""); err == nil || w.state.Status().Waiting {
		t.Fatal("a person is asked although there is no plan")
	}
	w.versions["plan"] = 2
	w.next(t, flow.MoveHeld)
	if w.state.Status().Actionable() {
		t.Fatal("the run does not wait for the person")
	}
	w.approve(t)
	w.versions["plan"] = 4
	if unmet := w.next(t, flow.MoveHeld).Unmet; unmet[0].Standing != flow.StandingAsked {
		t.Fatalf("after a change of the plan: %+v", unmet)
	}
	w.approve(t)
	w.next(t, flow.MoveCompleted)
}

func TestTargetOfARouteMustBeRevised(t *testing.T) {
	check := step("check")
	check.Gate.RouteBack = map[string]string{flow.DefaultReason: "plan"}
	w := start(step("plan", expect(flow.Artifact, "plan")), check)
	w.versions["plan"] = 2
	w.next(t, flow.MoveAdvanced)
	if outcome, err := w.agent().Back("anything", ""); err != nil || outcome.Route.To != "plan" {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	if unmet := w.next(t, flow.MoveHeld).Unmet; unmet[0].Standing != flow.StandingUnchanged {
		t.Fatalf("got %+v", unmet)
	}
	w.versions["plan"] = 4
	w.next(t, flow.MoveAdvanced)
}

func TestCompletionRunsOnlyWhatMustLast(t *testing.T) {
	optional := expect(flow.Command, "optional")
	optional.Required = false
	passing := expect(flow.Command, "passing")
	passing.Lasting = false
	red := expect(flow.Command, "red")
	red.Lasting = false
	red.Run.Fails = true
	check := step("check", optional, passing, red, expect(flow.Command, "waived"), expect(flow.Command, "tests"))
	w := start(check, step("last"))
	w.failing["red"] = true
	w.next(t, flow.MoveAdvanced)
	if err := w.person().Waive("waived", "agreed"); err != nil {
		t.Fatal(err)
	}
	w.tree++
	w.ran = nil
	w.next(t, flow.MoveCompleted)
	if !slices.Equal(w.ran, []string{"tests"}) {
		t.Errorf("completion ran %v", w.ran)
	}
}

func TestOnePassServesEachExpectationOfACommand(t *testing.T) {
	again := expect(flow.Command, "tests")
	again.Name = "again"
	w := start(step("one", expect(flow.Command, "tests")), step("two", again), step("last"))
	w.next(t, flow.MoveAdvanced)
	w.next(t, flow.MoveAdvanced)
	w.tree++
	w.next(t, flow.MoveCompleted)
	if len(w.ran) != 2 {
		t.Errorf("ran %v on two trees", w.ran)
	}
}

func TestFormatterOutdatesEarlierTests(t *testing.T) {
	w := start(step("check", expect(flow.Command, "tests"), expect(flow.Command, "format")))
	w.watch = func(e flow.Event) {
		w.writes["format"] = !slices.Contains(w.ran, "format") && e.Expect == "format"
	}
	w.next(t, flow.MoveCompleted)
	if !slices.Equal(w.ran, []string{"tests", "format", "tests"}) {
		t.Errorf("ran %v", w.ran)
	}
}

func TestOneAttemptTooManyBlocksUntilAPersonResumes(t *testing.T) {
	tests := expect(flow.Command, "tests")
	tests.Run.OnFail = "defect"
	w := start(step("check", tests))
	w.failing["tests"] = true
	for range 2 {
		for range flow.DefaultAttempts {
			w.next(t, flow.MoveRoutedBack)
		}
		w.next(t, flow.MoveBlocked)
		// A pause is no way round the block.
		if err := w.person().Pause(""); err != nil {
			t.Fatal(err)
		}
		if err := w.agent().Resume(); err == nil {
			t.Fatal("an agent resumed the run")
		}
		if err := w.person().Resume(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOnlyProgressResetsTheStops(t *testing.T) {
	w := start(step("check", expect(flow.Command, "tests"), expect(flow.Command, "coverage")))
	w.failing["tests"] = true
	w.writes["tests"] = true
	w.writes["coverage"] = true
	w.next(t, flow.MoveHeld)
	_ = w.Record(flow.Event{Type: flow.EventStopped})
	w.next(t, flow.MoveHeld)
	if w.state.Stops != 1 {
		t.Error("the same failure, or a file that a command wrote, counts as progress")
	}
	w.tree++
	w.next(t, flow.MoveHeld)
	if w.state.Stops != 0 {
		t.Error("a try with other code counts as no progress")
	}
}

func TestStateRefusesEventsThatNoVerbRecords(t *testing.T) {
	for name, e := range map[string]flow.Event{
		"a pass without evidence":   {Type: flow.EventPassed, Step: "one"},
		"a pass of a later step":    {Type: flow.EventPassed, Step: "two"},
		"a claim on a command":      {Type: flow.EventClaimed, Step: "one", Expect: "tests"},
		"an approval never asked":   {Type: flow.EventApproved, Step: "one", Expect: "go", By: flow.Chat},
		"a waiver without a person": {Type: flow.EventWaived, Step: "one", Expect: "tests"},
		"a route forward":           {Type: flow.EventRouted, Step: "one", Route: &flow.Route{From: "one", To: "two"}},
	} {
		w := start(step("one", expect(flow.Command, "tests"), expect(flow.Approval, "go")), step("two"))
		if err := w.state.Apply(e); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestRunDoesNotStartWithAMalformedExpectation(t *testing.T) {
	for _, e := range []flow.Expectation{
		{Name: "unknown kind", Kind: "rumour"},
		{Name: "command without a program", Kind: flow.Command},
		{Name: "artifact with a program", Kind: flow.Artifact, Run: &flow.Program{}},
		{Name: "claim with a program", Kind: flow.Claim, Run: &flow.Program{}},
	} {
		var state flow.State
		definition := &flow.Definition{Steps: []flow.Step{step("one", e)}}
		if err := state.Apply(flow.Event{Type: flow.EventStarted, Flow: definition}); err == nil {
			t.Errorf("%q is accepted", e.Name)
		}
	}
}

func TestDrawingOfALongFlowIsShort(t *testing.T) {
	var steps []flow.Step
	for i := range 200 {
		steps = append(steps, step(strings.Repeat("s", i+1)))
	}
	w := start(steps...)
	for range 100 {
		w.next(t, flow.MoveAdvanced)
	}
	drawing := w.state.Status().Drawing()
	countsTheRest := strings.Contains(drawing, "[x] ... 96 more") && strings.Contains(drawing, "[ ] ... 95 more")
	if strings.Count(drawing, "\n") > 15 || !countsTheRest {
		t.Error(drawing)
	}
}
