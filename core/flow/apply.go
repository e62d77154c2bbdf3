package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Apply moves the state on by one event. It refuses one that no run could have
// produced here, and the state is then as it was.
func (s *State) Apply(e Event) error {
	if s.Flow == nil {
		return s.start(e)
	}
	switch e.Type {
	case EventDriven:
		s.Conversation = e.Conversation
		s.Stops, s.Spoke = 0, 0
		return nil
	case EventSpoke:
		s.Spoke = e.Moment
		return nil
	case EventImported:
		return s.takeOver(e)
	case EventTargeted:
		s.Targets = append(s.Targets, e.Lines...)
		return nil
	case EventStopped:
		s.Stops++
		return nil
	case EventRelayed:
		if e.Relay == nil {
			return errors.New("the relay names no adapter")
		}
		s.Relays = append(s.Relays, e)
		return nil
	case EventPaused, EventResumed, EventCancelled, EventReopened, EventPromoted, EventArchived:
		return s.changePhase(e)
	case EventBegan, EventObserved, EventClaimed, EventApproved, EventWaived, EventAdmitted, EventAccepted:
		return s.addEvidence(e)
	case EventAsked, EventRefused, EventPassed, EventRouted, EventExhausted:
		return s.move(e)
	default:
		return fmt.Errorf("an event of the type %q is not possible here", e.Type)
	}
}

func (s *State) start(e Event) error {
	if e.Type != EventStarted || e.Flow == nil || len(e.Flow.Steps) == 0 {
		return errors.New("the first event does not start a flow")
	}
	steps, at, err := settled(e.Flow.Steps, 0, e.Reached)
	if err != nil {
		return err
	}
	if at == len(steps) {
		return errors.New("the run starts with no step to do")
	}
	*s = State{
		Run: e.Run, Goal: e.Goal, Inputs: e.Inputs, Flow: e.Flow, Phase: Active, Base: e.Base, Started: e.Time,
		declared: e.Flow.Steps, progress: map[string]*progress{}, accepted: map[string]bool{},
		Wrote: map[string]bool{}, Failed: map[string]int{}, PassedReds: map[string]*Evidence{},
	}
	s.moveTo(steps, at, e)
	if e.Base != nil {
		setAll(s.accepted, e.Base.Accepted)
		setAll(s.Wrote, e.Base.Wrote)
	}
	return nil
}

func setAll(set map[string]bool, names []string) {
	for _, name := range names {
		set[name] = true
	}
}

// takeOver forgets what cannot be trusted in another clone: that a command has passed, and who drove the run.
func (s *State) takeOver(e Event) error {
	if e.Base == nil || s.Base == nil {
		return errors.New("the import has no base")
	}
	base := *s.Base
	base.Kits, base.Own = e.Base.Kits, slices.Concat(base.Own, e.Base.Own)
	s.Base, s.IsImported, s.Conversation, s.Running, s.Asks = &base, true, "", nil, nil
	for step, expect := range s.Flow.Expectations {
		if evidence := s.evidence(step, expect); evidence != nil && expect.Kind == Command {
			evidence.Hash = ""
		}
	}
	// Whoever resumes the run decides which commands of its files may run.
	maps.DeleteFunc(s.accepted, func(id string, _ bool) bool { return strings.HasPrefix(id, CommandConcern) })
	return nil
}

// permits reports whether an event of this type can happen in the present phase.
func (s *State) permits(t EventType) bool {
	switch t {
	case EventPaused:
		return s.Phase == Active || s.Phase == Blocked
	case EventResumed:
		return s.Phase == Paused || s.Phase == Blocked
	case EventCancelled, EventWaived:
		return s.Phase.Open()
	case EventReopened:
		return s.Phase == Completed
	case EventPromoted:
		return s.Phase != Archived
	case EventArchived:
		return s.Phase == Cancelled || s.Phase == Completed && len(s.Promotions) > 0
	default:
		return s.Phase == Active
	}
}

// needsPerson reports whether only a person can cause an event of this type.
func (s *State) needsPerson(t EventType) bool {
	switch t {
	case EventApproved, EventWaived, EventAccepted:
		return true
	case EventPaused, EventResumed, EventCancelled:
		return s.Block != nil
	default:
		return false
	}
}

// admit refuses an event that the phase does not permit, or that lacks the person whom it needs.
func (s *State) admit(e Event) error {
	if !s.permits(e.Type) {
		return fmt.Errorf("a run that is %s cannot record %q", s.Phase, e.Type)
	}
	if s.needsPerson(e.Type) && e.By == "" {
		return fmt.Errorf("%q is recorded without a person", e.Type)
	}
	return nil
}

func (s *State) changePhase(e Event) error {
	if err := s.admit(e); err != nil {
		return err
	}
	s.Running = nil
	switch e.Type {
	case EventPaused:
		s.Phase = Paused
	case EventResumed:
		if s.Block != nil {
			s.progressOf(s.Block.From).attempts = 0
		}
		s.Phase = Active
		s.Block = nil
		s.Stops, s.Spoke = 0, 0
	case EventCancelled:
		s.Phase, s.Ended = Cancelled, &e
		s.Block = nil
	case EventReopened:
		s.Position = s.lastDone()
		s.Phase, s.Ended = Active, nil
	case EventPromoted:
		s.Promotions = append(s.Promotions, e)
	default:
		s.Phase = Archived
	}
	return nil
}

func (s *State) addEvidence(e Event) error {
	if err := s.admit(e); err != nil {
		return err
	}
	index, known := s.steps[e.Step]
	step := &s.Flow.Steps[index]
	expect := step.Expectation(e.Expect)
	if !known || expect == nil {
		return fmt.Errorf("the step %q does not expect %q", e.Step, e.Expect)
	}
	fits := true
	switch e.Type {
	case EventWaived:
		s.waive(step, e)
	case EventAdmitted:
		s.admitGap(step, expect, e)
	case EventAccepted:
		fits = s.acceptAnswer(step, expect, e)
	default:
		fits = expect.Kind.rules().accept(s, step, expect, e)
	}
	if !fits {
		return fmt.Errorf("%q does not fit the %s %q", e.Type, expect.Kind, e.Expect)
	}
	s.Spoke = 0
	if e.Type == EventBegan || e.Type == EventAdmitted {
		return nil // The result, or the answer, is still to come.
	}
	s.Running = nil
	s.Asks = slices.DeleteFunc(slices.Clone(s.Asks), func(name string) bool { return name == s.nameOf(step, expect) })
	return nil
}

func (s *State) waive(step *Step, e Event) {
	s.progressAt(step).waivers[e.Expect] = e.Note
	s.Waivers = append(s.Waivers, e)
	s.Stops = 0
}

// isObservation reports whether an event holds what kit itself found, at a step that the run has reached.
func (s *State) isObservation(step *Step, e Event) bool {
	return e.Type == EventObserved && e.Evidence != nil && s.steps[step.Name] <= s.Position
}

// keep stores evidence. It counts as progress, and so resets the count of stops, only if it is new.
func (s *State) keep(step *Step, e Event, evidence Evidence) {
	p := s.progressAt(step)
	before := p.evidence[e.Expect]
	if before == nil || before.Met != evidence.Met || before.Hash != evidence.Hash && !e.Idle {
		s.Stops = 0
	}
	if p.evidence == nil {
		p.evidence = map[string]*Evidence{}
	}
	evidence.Time = e.Time
	setAll(s.Wrote, evidence.Wrote)
	for _, name := range cmp.Or(evidence.Tests, &Tests{}).Failed {
		s.Failed[name] = evidence.Tests.Added
	}
	p.evidence[e.Expect] = &evidence
}

func (s *State) move(e Event) error {
	if err := s.admit(e); err != nil {
		return err
	}
	step := s.Step()
	if e.Step != step.Name {
		return fmt.Errorf("the run is at %q, not at %q", step.Name, e.Step)
	}
	switch e.Type {
	case EventAsked:
		return s.ask(e)
	case EventRefused:
		s.Refusals, s.Spoke = append(s.Refusals, e), 0
		return nil
	case EventPassed:
		if unmet := s.unmet(step); len(unmet) > 0 {
			return fmt.Errorf("the step %q is left without evidence of %q", step.Name, unmet[0].Name)
		}
		if err := s.pass(step, e); err != nil {
			return err
		}
	default:
		if err := s.route(e); err != nil {
			return err
		}
	}
	s.Asks = nil
	s.Running = nil
	s.Stops, s.Spoke = 0, 0
	for _, p := range s.progress {
		p.admissions = nil
	}
	return nil
}

func (s *State) pass(step *Step, e Event) error {
	steps, at, err := settled(s.Flow.Steps, s.Position+1, e.Reached)
	if err != nil {
		return err
	}
	p := s.progressAt(step)
	for name, evidence := range p.evidence {
		expect := step.Expectation(name)
		evidence.permanent = expect.mustFail() && s.met(step, expect)
		if evidence.permanent {
			s.PassedReds[expect.Run.String()] = evidence
		}
	}
	p.returned, p.faulted, p.passedAs = nil, nil, step
	if at == len(steps) || Declared(steps[at].Name) != Declared(step.Name) {
		s.progressOf(Declared(step.Name)).isUnderWay = false
	}
	s.moveTo(steps, at, e)
	if s.Step() == nil {
		s.Phase, s.Ended = Completed, &e
	}
	return nil
}

func (s *State) route(e Event) error {
	if e.Route == nil {
		return errors.New("the event has no route")
	}
	from, fromKnown := s.steps[e.Route.From]
	to, toKnown := s.steps[e.Route.To]
	leadsBack := fromKnown && toKnown && to <= from && from <= s.Position
	blocks := e.Type == EventExhausted
	if !leadsBack || blocks != s.exhausted(&s.Flow.Steps[from]) {
		return fmt.Errorf("no route leads from %q to %q here", e.Route.From, e.Route.To)
	}
	if blocks {
		s.Phase = Blocked
		s.Block = e.Route
		return nil
	}
	unsettled, _ := s.unsettledFrom(e.Route.To)
	steps, at, err := settled(unsettled, to, e.Reached)
	if err == nil && at != to {
		err = fmt.Errorf("the route skips its own target, %q", e.Route.To)
	}
	if err != nil {
		return err
	}
	// The steps that are done again lose their evidence, except for failures that the fix makes impossible to repeat.
	for i := to; i <= s.Position; i++ {
		step := &s.Flow.Steps[i]
		maps.DeleteFunc(s.progressAt(step).evidence, func(name string, evidence *Evidence) bool {
			return step.Skipped != "" || !evidence.permanent && (!evidence.Met || !step.Expectation(name).mustFail())
		})
	}
	s.progressAt(&s.Flow.Steps[from]).attempts++
	s.moveTo(steps, to, e)
	s.progressAt(s.Step()).returned = e.Route
	s.Routes = append(s.Routes, *e.Route)
	return nil
}
