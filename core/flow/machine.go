package flow

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
)

// World is all that lies outside the engine.
type World interface {
	// Record applies an event to the run's state, and keeps it.
	Record(Event) error
	// Tree hashes the working tree, or the part of it that the globs match.
	Tree(watch []string) (string, error)
	// Run runs a command. A failure is evidence; an interruption is an error.
	Run(*Step, *Expectation) (Evidence, error)
	// Inspect finds and validates the files of an artifact.
	Inspect(*Expectation) (Evidence, error)
}

// Machine holds the verbs of a run. A verb that is refused records nothing.
type Machine struct {
	*State
	World World
	// Person is the channel by which a person speaks. It is empty if the caller is not known to be one.
	Person Channel
}

// allow words the refusal of a verb that would record an event of this type.
func (m Machine) allow(verb string, t EventType) error {
	if m.needsPerson(t) && m.Person == "" && m.permits(t) {
		d := diag.Errorf("only a person can %s", verb).WithFix("Ask the user to run this command in a terminal of their own, outside the agent.")
		switch t {
		case EventApproved:
			return d.WithFix("Ask the user to type `approve` in the chat, or to run `kit flow approve --run %s` in a terminal of their own.", m.Run)
		case EventWaived:
			return d
		default:
			d.Summary += " a blocked run"
			return d
		}
	}
	if m.permits(t) {
		return nil
	}
	d := diag.Errorf("cannot %s: run %s is %s", verb, m.Run, m.Phase)
	if t == EventArchived && m.Phase == Completed {
		d.Summary = "cannot archive: run " + m.Run + " has not recorded what is worth keeping"
	}
	return d.WithFix("%s", m.Status().Advice())
}

func (m Machine) record(verb string, e Event) error {
	if err := m.allow(verb, e.Type); err != nil {
		return err
	}
	e.By = m.Person
	return m.World.Record(e)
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
		return diag.Errorf("%q cannot be claimed: it needs %s", e.Name, needs(e.Kind)).WithFix("%s", m.remedy(step, e, m.check(step, e)))
	case step != m.Step():
		return diag.Errorf("%q belongs to the step %q, and the run is at %q", e.Name, step.Name, m.Step().Name).
			WithFix("Claim it when the run is at that step.")
	case strings.TrimSpace(note) == "":
		return diag.Errorf("a claim needs a note").WithFix(`Add --note "what you did or saw".`)
	}
	return m.World.Record(Event{Type: EventClaimed, Step: step.Name, Expect: e.Name, Note: note})
}

func needs(kind Kind) string {
	switch kind {
	case Command:
		return "a command that kit runs itself"
	case Artifact:
		return "a file that kit validates"
	case Approval:
		return "a person's approval"
	default:
		return "the agent's claim"
	}
}

// find looks for an expectation, written "NAME" or "STEP.NAME". The current step's comes first.
func (m Machine) find(name string) (*Step, *Expectation, error) {
	if e := m.Step().Expectation(name); e != nil {
		return m.Step(), e, nil
	}
	var step *Step
	var expect *Expectation
	var places, names []string
	for s, e := range m.Flow.Expectations {
		if names = append(names, e.Name); e.Name == name || s.Name+"."+e.Name == name {
			step, expect, places = s, e, append(places, s.Name+"."+e.Name)
		}
	}
	switch len(places) {
	case 0:
		slices.Sort(names)
		return nil, nil, diag.Errorf("flow %s has no expectation %q", m.Flow.ID, name).
			WithFix("Run `kit flow status --run %s` to see what the gate expects.", m.Run).Suggest(name, slices.Compact(names))
	case 1:
		return step, expect, nil
	}
	return nil, nil, diag.Errorf("several steps expect %q", name).WithFix("Name one of: %s.", strings.Join(places, ", "))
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
			return nil, diag.Errorf("%q cannot be approved: it needs %s", e.Name, needs(e.Kind)).
				WithFix(`To go on without it, run kit flow waive %s --reason "why".`, name)
		}
		if names = nil; step == m.Step() && slices.Contains(m.Asks, e.Name) {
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

// Waive lets the run go on without an expectation of any step.
func (m Machine) Waive(name, reason string) error {
	if err := m.allow("waive", EventWaived); err != nil {
		return err
	}
	step, e, err := m.find(name)
	if err != nil {
		return err
	}
	if strings.TrimSpace(reason) == "" {
		return diag.Errorf("a waiver needs a reason").WithFix(`Add --reason "why".`)
	}
	return m.record("waive", Event{Type: EventWaived, Step: step.Name, Expect: e.Name, Note: reason})
}

// Back routes the run back by the current gate's map. A reason that looks like a slip for a mapped one is refused.
func (m Machine) Back(reason, note string) (*Outcome, error) {
	if err := m.allow("go back", EventRouted); err != nil {
		return nil, err
	}
	step := m.Step()
	if strings.TrimSpace(reason) == "" {
		return nil, diag.Errorf("going back needs a reason").WithFix("Say in a word why the run goes back.").Suggest(reason, step.reasons())
	}
	if meant := Slip(reason, step.Gate.RouteBack); meant != "" && step.Target(meant) != step.Target(reason) {
		return nil, diag.Errorf("the step %q has no reason %q", step.Name, reason).
			WithFix("Did you mean %q, which leads to %s? If not, give %q, which leads to %s.", meant, step.Target(meant), DefaultReason, step.Target(DefaultReason))
	}
	return m.sendBack(Route{From: step.Name, To: step.Target(reason), Reason: reason, Note: note})
}

func (m Machine) sendBack(route Route) (*Outcome, error) {
	outcome, e := &Outcome{Move: MoveRoutedBack, From: m.Step().Name, Route: &route}, Event{Type: EventRouted, Step: m.Step().Name, Route: &route}
	gate := &m.Flow.Steps[m.steps[route.From]]
	if outcome.attempt, outcome.attempts = m.of(gate).attempts+1, gate.Attempts(); m.exhausted(gate) {
		outcome.Move, e.Type = MoveBlocked, EventExhausted
		return outcome, m.World.Record(e)
	}
	for _, expect := range m.Flow.Steps[m.steps[route.To]].Gate.Expects {
		if expect.Kind != Artifact {
			continue
		}
		evidence, err := m.World.Inspect(&expect)
		if err != nil {
			return nil, err
		}
		if route.Artifacts == nil {
			route.Artifacts = map[string]string{}
		}
		route.Artifacts[expect.Name] = evidence.Hash
	}
	return outcome, m.World.Record(e)
}

// Pause sets the run aside.
func (m Machine) Pause(reason string) error {
	return m.record("pause", Event{Type: Suspended, Note: reason})
}

// Resume takes up a paused run, or gives a blocked one's gate its attempts again.
func (m Machine) Resume() error { return m.record("resume", Event{Type: EventResumed}) }

// Cancel ends the run without completing it.
func (m Machine) Cancel(reason string) error {
	return m.record("cancel", Event{Type: Dropped, Note: reason})
}

// Promote records the documents that keep what the run taught, or the reason why there are none.
func (m Machine) Promote(paths []string, reason string) error {
	return m.record("promote", Event{Type: EventPromoted, Paths: paths, Note: reason})
}

// Archive puts a finished run away.
func (m Machine) Archive() error { return m.record("archive", Event{Type: EventArchived}) }
