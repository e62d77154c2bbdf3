package flow

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
)

// Approval is a person's yes to a question. It is void once an artifact of its step changes.
const Approval Kind = "approval"

type approvalKind struct{ statement }

func (approvalKind) traits() traits {
	return traits{name: Approval, needs: "a person's approval", startedByNext: true}
}

// gather asks a person, but only when the gate lacks nothing else. Otherwise it withdraws earlier questions.
func (approvalKind) gather(v *evaluation) (*Outcome, error) {
	unmet := v.unmet(v.step)
	if len(unmet) == 0 {
		return nil, nil
	}
	var asks []string
	lacksOtherEvidence := slices.ContainsFunc(unmet, func(e *Expectation) bool { return e.Kind != Approval })
	if !lacksOtherEvidence {
		for e := range v.step.ofKind(Approval) {
			if !v.waived(v.step, e) && !v.met(v.step, e) {
				asks = append(asks, e.Name)
			}
		}
	}
	if slices.Equal(asks, v.Asks) {
		return nil, nil
	}
	return nil, v.World.Record(Event{Type: EventAsked, Step: v.step.Name, Asks: asks})
}

func (approvalKind) accept(s *State, step *Step, e *Expectation, event Event) bool {
	if event.Type != EventApproved || !s.asked(step, e) {
		return false
	}
	s.keep(step, event, Evidence{Met: true, Note: "in the " + string(event.By)})
	return true
}

func (approvalKind) assess(_ *Expectation, evidence *Evidence) Check {
	return findings(evidence, StandingApproved)
}

func (approvalKind) advice(s *State, _ *Step, _ *Expectation, c Check) string {
	if c.Standing != StandingAsked {
		return "`kit flow next` asks for it once the rest of the gate is met."
	}
	command := "`kit flow approve --run " + s.Run + "`"
	return "Put this question to the user. " +
		"They answer by typing `approve` in the chat, or with " + command + " in their own terminal."
}

// ask replaces the approvals that a person is asked for.
func (s *State) ask(names []string) error {
	for _, name := range names {
		if e := s.Step().Expectation(name); e == nil || e.Kind != Approval {
			return fmt.Errorf("%q is not an approval of this step", name)
		}
	}
	s.Asks = names
	return nil
}

// asked reports whether a person has been asked for this approval, and has not answered.
func (s *State) asked(step *Step, e *Expectation) bool {
	return step == s.Step() && slices.Contains(s.Asks, e.Name)
}

// voidApprovals forgets a step's approvals, because what the person approved has changed.
func (s *State) voidApprovals(step *Step) {
	maps.DeleteFunc(s.progressAt(step).evidence, func(name string, _ *Evidence) bool {
		return step.Expectation(name).Kind == Approval
	})
}

// explainVoidApprovals says of each unmet check that was approved before why that no longer counts.
func explainVoidApprovals(unmet, before []Check) {
	for i, c := range unmet {
		wasApproved := func(was Check) bool { return was.Name == c.Name && was.Standing == StandingApproved }
		if slices.ContainsFunc(before, wasApproved) {
			unmet[i].Detail = "the earlier approval is void, because the step's files have changed"
		}
	}
}

// Approve records a person's yes to one approval that was asked for, or with no name to all. It returns their names.
func (m Machine) Approve(name string) ([]string, error) {
	if err := m.allow("approve", EventApproved); err != nil {
		return nil, err
	}
	names := m.Asks
	if name != "" {
		step, e, err := m.find(name)
		if err != nil {
			return nil, err
		}
		if e.Kind != Approval {
			return nil, diag.Errorf("%q cannot be approved: it needs %s", e.Name, e.Kind.traits().needs).
				WithFix(`To go on without it, run kit flow waive %s --reason "why".`, name)
		}
		names = nil
		if m.asked(step, e) {
			names = []string{e.Name}
		}
	}
	if len(names) == 0 {
		return nil, diag.Errorf("run %s has not asked for this approval", m.Run).
			WithFix("Run `kit flow next --run %s`, which asks once the rest of the gate is met.", m.Run)
	}
	for _, name := range names {
		if err := m.record("approve", Event{Type: EventApproved, Step: m.Step().Name, Expect: name}); err != nil {
			return nil, err
		}
	}
	return names, nil
}
