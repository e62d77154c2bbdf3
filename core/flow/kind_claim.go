package flow

import (
	"fmt"
	"strings"

	"github.com/kit/kit/core/diag"
)

// Claim is the agent's own word, which nothing checks.
const Claim Kind = "claim"

type claimKind struct{ statement }

func (claimKind) traits() traits { return traits{name: Claim, needs: "the agent's claim"} }

func (claimKind) accept(s *State, step *Step, _ *Expectation, event Event) bool {
	if event.Type != EventClaimed || step != s.Step() {
		return false
	}
	s.keep(step, event, Evidence{Met: true, Note: event.Note})
	return true
}

func (claimKind) assess(_ *Expectation, evidence *Evidence) Check {
	if evidence == nil {
		return Check{Standing: StandingMissing}
	}
	return findings(evidence, StandingAttested)
}

func (claimKind) advice(s *State, _ *Step, e *Expectation, _ Check) string {
	return fmt.Sprintf("If it is true: `kit flow next --claim %s=\"how you know\" --run %s`", e.Name, s.Run)
}

// Claim records the agent's word for an expectation of the current step.
func (m Machine) Claim(name, note string) error {
	if err := m.allow("claim", EventClaimed); err != nil {
		return err
	}
	step, e, err := m.find(name)
	switch {
	case err != nil:
		return err
	case e.Kind != Claim:
		return diag.Errorf("%q cannot be claimed: it needs %s", e.Name, e.Kind.traits().needs).
			WithFix("%s", e.Kind.rules().advice(m.State, step, e, m.check(step, e)))
	case step != m.Step():
		return diag.Errorf("%q belongs to the step %q, and the run is at %q", e.Name, step.Name, m.Step().Name).
			WithFix("Claim it when the run is at that step.")
	case strings.TrimSpace(note) == "":
		return diag.Errorf("a claim needs a note").
			WithFix(`Say what you did or saw: kit flow next --claim %s="how you know".`, e.Name)
	}
	return m.World.Record(Event{Type: EventClaimed, Step: step.Name, Expect: e.Name, Note: note})
}
