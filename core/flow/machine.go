package flow

import (
	"cmp"
	"maps"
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
	// Named returns the commands that a runtime file names for an expectation, and what keeps any of them from running.
	Named(*Expectation) []string
	// KeepsTests reports whether the tests that made a command fail are still as they were then, or have only grown.
	KeepsTests(red *Evidence) (bool, error)
	// Inspect finds the evidence of an expectation that needs no command: an artifact, the changes or the safeguards.
	Inspect(*Step, *Expectation) (Evidence, error)
	// Code returns a digest of the run's changes, which neither a formatter nor a rebase alters.
	Code() (string, error)
	// Changes lists the changed files. It is nil for a run that has no base.
	Changes() (*Changes, error)
	// ChangedIDs returns the id of each changed file, by its path.
	ChangedIDs() (map[string]string, error)
	// Settle is a [Settler].
	Settle(step *Step, routes []string, isWanted bool) (Reached, error)
}

// Machine holds the verbs of a run. A verb that is refused records nothing but what it has looked at.
type Machine struct {
	*State
	World World
	// Person is the channel by which a person speaks. It is empty if the caller is not known to be one.
	Person Channel
}

// allow returns an error for the user if the verb, which would record an event of this type, is not possible now.
func (m Machine) allow(verb string, t EventType) error {
	if !m.permits(t) {
		refusal := diag.Errorf("cannot %s: run %s is %s", verb, m.Run, m.Phase)
		if t == EventArchived && m.Phase == Completed {
			refusal = diag.Errorf("cannot archive: run %s has not recorded what is worth keeping", m.Run)
			const fix = "Name the documents that keep what was learnt with `kit flow promote PATH... --run %s`, " +
				"or run `kit flow promote --none --reason \"why\" --run %[1]s`."
			return refusal.WithFix(fix, m.Run)
		}
		return refusal.WithFix("%s", m.Status().Advice())
	}
	if !m.needsPerson(t) || m.Person != "" {
		return nil
	}
	const askUser = "Ask the user to run this command in a terminal of their own, outside the agent."
	switch t {
	case EventApproved:
		command := "`kit flow approve --run " + m.Run + "`"
		return diag.Errorf("only a person can %s", verb).
			WithFix("Ask the user to type `approve` in the chat, or to run %s in a terminal of their own.", command)
	case EventWaived:
		return diag.Errorf("only a person can %s", verb).WithFix(askUser)
	default:
		return diag.Errorf("only a person can %s a blocked run", verb).WithFix(askUser)
	}
}

func (m Machine) record(verb string, e Event) error {
	if err := m.allow(verb, e.Type); err != nil {
		return err
	}
	e.By = m.Person
	return m.World.Record(e)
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
		names = append(names, e.Name)
		if place := s.Name + "." + e.Name; e.Name == name || place == name {
			step, expect = s, e
			places = append(places, place)
		}
	}
	switch len(places) {
	case 0:
		slices.Sort(names)
		return nil, nil, diag.Errorf("flow %s has no expectation %q", m.Flow.ID, name).
			WithFix("Run `kit flow status --run %s` to see what the gate expects.", m.Run).
			Suggest(name, slices.Compact(names))
	case 1:
		return step, expect, nil
	}
	return nil, nil, diag.Errorf("several steps expect %q", name).
		WithFix("Name one of: %s.", strings.Join(places, ", "))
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

// Target names tests that failed at the base already, and that the run is to make pass.
func (m Machine) Target(tests []string) error {
	return m.record("name a target", Event{Type: EventTargeted, Lines: tests})
}

// Back routes the run back for a reason, or to a step. That reopens a completed run.
func (m Machine) Back(reason, note string) (*Outcome, error) {
	at := *m.State
	if m.Phase == Completed {
		at.Position = m.lastDone()
	} else if err := m.allow("go back", EventRouted); err != nil {
		return nil, err
	}
	target, err := at.destination(reason)
	if err == nil && m.Phase == Completed {
		err = m.reopenFor(Route{From: at.Step().Name, To: target, Reason: reason})
	}
	if err != nil {
		return nil, err
	}
	return newEvaluation(m).sendBack(Route{From: m.Step().Name, To: target, Reason: reason, Note: note})
}

// reopenFor leaves a run completed if the route could not be taken.
func (m Machine) reopenFor(route Route) error {
	if _, _, err := m.reachAgain(&route); err != nil {
		return err
	}
	return m.World.Record(Event{Type: EventReopened})
}

// waysBackFrom maps each reason that the gate at an index or an earlier one knows to its step.
// The nearest gate comes first.
func (s *State) waysBackFrom(position int) map[string]string {
	ways := map[string]string{}
	for i := range position + 1 {
		delete(ways, DefaultReason)
		maps.Copy(ways, s.Flow.Steps[i].Gate.RouteBack)
	}
	return ways
}

// wayOfLaterGate returns the step that the run has reached, and to which a gate ahead maps a reason, or "".
func (s *State) wayOfLaterGate(reason string) string {
	for _, step := range s.Flow.Steps[s.Position+1:] {
		if target := step.Gate.RouteBack[reason]; target != "" && reason != DefaultReason &&
			s.steps[target] <= s.Position {
			return target
		}
	}
	return ""
}

// destination refuses a reason that looks like a mistake. Even where both lead to the same step, a condition of a
// later one may ask for the reason.
func (s *State) destination(reason string) (string, error) {
	step, ways := s.Step(), s.waysBackFrom(s.Position)
	index, isStep := s.steps[reason]
	meant := IntendedReason(reason, ways)
	switch {
	case step.Gate.RouteBack[reason] != "":
		return ways[reason], nil
	case isStep && index <= s.Position:
		return reason, nil
	case ways[reason] != "":
		return ways[reason], nil
	case s.wayOfLaterGate(reason) != "":
		return s.wayOfLaterGate(reason), nil
	case strings.TrimSpace(reason) == "":
		return "", diag.Errorf("going back needs a reason").
			WithFix("Say in a word why the run goes back.").Suggest(reason, step.reasons())
	case meant != "":
		return "", diag.Errorf("the step %q has no reason %q", step.Name, reason).
			WithFix("Did you mean %q, which leads to %s? If not, give %q, which leads to %s.",
				meant, ways[meant], DefaultReason, step.Target(DefaultReason))
	}
	return step.Target(reason), nil
}

// sendBack takes a route, or blocks the run if the gate that the route starts from has no attempt left.
func (v *evaluation) sendBack(route Route) (*Outcome, error) {
	// What the step's files say of the code must be known before that changes.
	if err := v.inspectWhatCoversCode(); err != nil {
		return nil, err
	}
	m := v.Machine
	current := m.Step().Name
	from := m.stepNamed(route.From)
	outcome := &Outcome{
		Move: MoveRoutedBack, From: current, Route: &route,
		attempt: m.progressAt(from).attempts + 1, maxAttempts: from.Attempts(),
	}
	if m.exhausted(from) {
		outcome.Move = MoveBlocked
		return outcome, m.World.Record(Event{Type: EventExhausted, Step: current, Route: &route})
	}
	routed := Event{Type: EventRouted, Step: current, Route: &route}
	var target *Step
	var err error
	routed.Reached, target, err = m.reachAgain(&route)
	if err != nil {
		return nil, err
	}
	route.Artifacts, err = m.artifactHashes(target)
	if err := cmp.Or(err, m.arrive(&routed, target)); err != nil {
		return nil, err
	}
	return outcome, m.World.Record(routed)
}

// Pause sets the run aside.
func (m Machine) Pause(reason string) error {
	return m.record("pause", Event{Type: EventPaused, Note: reason})
}

// Resume takes up a paused run, or gives a blocked one's gate its attempts again.
func (m Machine) Resume() error { return m.record("resume", Event{Type: EventResumed}) }

// Cancel ends the run without completing it.
func (m Machine) Cancel(reason string) error {
	cancelled := Event{Type: EventCancelled, Note: reason}
	if m.Base != nil && m.Person == "" && m.Phase.Open() {
		// The next run answers for these. A run whose files cannot be compared must still be able to end.
		cancelled.Changed, _ = m.World.ChangedIDs()
		_ = newEvaluation(m).inspectWhatCoversCode()
	}
	return m.record("cancel", cancelled)
}

// Promote records the documents that keep what the run taught, or the reason why there are none.
func (m Machine) Promote(paths []string, reason string) error {
	return m.record("promote", Event{Type: EventPromoted, Paths: paths, Note: reason})
}

// Archive puts a finished run away.
func (m Machine) Archive() error { return m.record("archive", Event{Type: EventArchived}) }
