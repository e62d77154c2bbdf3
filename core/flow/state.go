package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Phase is what a run as a whole is doing.
type Phase string

// The phases.
const (
	Active    Phase = "active"
	Paused    Phase = "paused"
	Blocked   Phase = "blocked"
	Completed Phase = "completed"
	Cancelled Phase = "cancelled"
	Archived  Phase = "archived"
)

// Open reports whether a run in this phase can still move.
func (p Phase) Open() bool { return p == Active || p == Paused || p == Blocked }

// State is all that follows from a run's events. Only [State.Apply] changes it.
type State struct {
	Run, Goal string
	Flow      *Definition
	Phase     Phase
	// Position is the index of the current step. Past the last one, the run has completed.
	Position int
	// Asks names the approvals that a person has been asked for.
	Asks []string
	// Block is the route that found no attempt left. It stands until a person resumes the run.
	Block *Route
	// Running is the command that has begun and not ended. Whether its process still lives is not for the log to know.
	Running *Running
	Routes  []Route
	// Promotions, Waivers and Relays hold those events.
	Promotions, Waivers, Relays []Event

	Conversation string
	// Stops counts the refused stops since the run last made progress.
	Stops int

	steps    map[string]int
	progress []progress
}

// Running is a command under way.
type Running struct {
	Expect  string    `json:"expect"`
	Command string    `json:"command"`
	Process int       `json:"process"`
	Since   time.Time `json:"since"`
}

// progress is what a run knows of one step.
type progress struct {
	evidence map[string]*Evidence
	waivers  map[string]string
	attempts int
	// returned is the route that led back here, until the gate passes again.
	returned *Route
}

// Step returns the current step, or nil if the run has completed.
func (s *State) Step() *Step {
	if s.Position == len(s.Flow.Steps) {
		return nil
	}
	return &s.Flow.Steps[s.Position]
}

func (s *State) of(step *Step) *progress { return &s.progress[s.steps[step.Name]] }

// Apply moves the state on by one event. It refuses one that no run could have
// produced here, and the state is then as it was.
func (s *State) Apply(e Event) error {
	if s.Flow == nil {
		return s.start(e)
	}
	switch e.Type {
	case EventDriven:
		s.Conversation, s.Stops = e.Conversation, 0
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
	case Suspended, EventResumed, Dropped, EventPromoted, EventArchived:
		return s.changePhase(e)
	case EventBegan, EventObserved, EventClaimed, EventApproved, EventWaived:
		return s.addEvidence(e)
	case EventAsked, EventPassed, EventRouted, EventExhausted:
		return s.move(e)
	default:
		return fmt.Errorf("an event of the type %q cannot stand here", e.Type)
	}
}

func (s *State) start(e Event) error {
	if e.Type != EventStarted || e.Flow == nil || len(e.Flow.Steps) == 0 {
		return errors.New("the run has no start")
	}
	steps := make(map[string]int, len(e.Flow.Steps))
	for i, step := range e.Flow.Steps {
		if _, repeated := steps[step.Name]; repeated {
			return fmt.Errorf("the step %q stands twice", step.Name)
		}
		steps[step.Name] = i
	}
	for _, expect := range e.Flow.Expectations {
		if (expect.Kind == Command) != (expect.Run != nil) || !slices.Contains([]Kind{Command, Artifact, Approval, Claim}, expect.Kind) {
			return fmt.Errorf("the expectation %q is not whole", expect.Name)
		}
	}
	*s = State{Run: e.Run, Goal: e.Goal, Flow: e.Flow, Phase: Active, steps: steps, progress: make([]progress, len(steps))}
	return nil
}

// permits reports whether an event of this type can happen in the present phase.
func (s *State) permits(t EventType) bool {
	switch t {
	case Suspended:
		return s.Phase == Active || s.Phase == Blocked
	case EventResumed:
		return s.Phase == Paused || s.Phase == Blocked
	case Dropped, EventWaived:
		return s.Phase.Open()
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
	return t == EventApproved || t == EventWaived || s.Block != nil && (t == Suspended || t == EventResumed || t == Dropped)
}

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
	switch s.Running = nil; e.Type {
	case Suspended:
		s.Phase = Paused
	case EventResumed:
		if s.Block != nil {
			s.progress[s.steps[s.Block.From]].attempts = 0
		}
		s.Phase, s.Block, s.Stops = Active, nil, 0
	case Dropped:
		s.Phase, s.Block = Cancelled, nil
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
	expect := s.Flow.Steps[index].Expectation(e.Expect)
	if !known || expect == nil {
		return fmt.Errorf("the step %q does not expect %q", e.Step, e.Expect)
	}
	p, here := &s.progress[index], index == s.Position
	switch {
	case e.Type == EventWaived:
		if p.waivers == nil {
			p.waivers = map[string]string{}
		}
		p.waivers[e.Expect], s.Waivers, s.Stops = e.Note, append(s.Waivers, e), 0
	case e.Type == EventBegan && expect.Kind == Command:
		s.Running = &Running{e.Expect, expect.Run.String(), e.Process, e.Time}
		return nil
	case e.Type == EventObserved && e.Evidence != nil && index <= s.Position && (expect.Kind == Command || expect.Kind == Artifact):
		if before := p.evidence[e.Expect]; here && expect.Kind == Artifact && before != nil && before.Hash != e.Evidence.Hash {
			maps.DeleteFunc(p.evidence, func(name string, _ *Evidence) bool { return s.Step().Expectation(name).Kind == Approval })
		}
		s.keep(p, e, *e.Evidence)
	case e.Type == EventClaimed && expect.Kind == Claim && here:
		s.keep(p, e, Evidence{Met: true, Note: e.Note})
	case e.Type == EventApproved && here && slices.Contains(s.Asks, e.Expect):
		s.keep(p, e, Evidence{Met: true, Note: "in the " + string(e.By)})
	default:
		return fmt.Errorf("%q does not fit the %s %q", e.Type, expect.Kind, e.Expect)
	}
	if s.Running = nil; here {
		s.Asks = slices.DeleteFunc(slices.Clone(s.Asks), func(name string) bool { return name == e.Expect })
	}
	return nil
}

// keep stores evidence. To find the same again is no progress.
func (s *State) keep(p *progress, e Event, evidence Evidence) {
	if before := p.evidence[e.Expect]; before == nil || before.Met != evidence.Met || before.Hash != evidence.Hash && !e.Idle {
		s.Stops = 0
	}
	if p.evidence == nil {
		p.evidence = map[string]*Evidence{}
	}
	evidence.Time = e.Time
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
		for _, name := range e.Asks {
			if expect := step.Expectation(name); expect == nil || expect.Kind != Approval {
				return fmt.Errorf("%q is not an approval of this step", name)
			}
		}
		s.Asks = e.Asks
		return nil
	case EventPassed:
		if unmet := s.unmet(step); len(unmet) > 0 {
			return fmt.Errorf("the step %q is left without evidence of %q", step.Name, unmet[0].Name)
		}
		s.pass(step)
	default:
		if err := s.route(e); err != nil {
			return err
		}
	}
	s.Asks, s.Running, s.Stops = nil, nil, 0
	return nil
}

func (s *State) pass(step *Step) {
	p := s.of(step)
	for name, evidence := range p.evidence {
		evidence.sealed = evidence.Met && mustFail(step.Expectation(name))
	}
	p.returned = nil
	if s.Position++; s.Step() == nil {
		s.Phase = Completed
	}
}

func (s *State) route(e Event) error {
	if e.Route == nil {
		return errors.New("the route leads nowhere")
	}
	from, fromKnown := s.steps[e.Route.From]
	to, toKnown := s.steps[e.Route.To]
	if !fromKnown || !toKnown || to > from || from > s.Position || (e.Type == EventExhausted) != s.exhausted(&s.Flow.Steps[from]) {
		return fmt.Errorf("no route leads from %q to %q here", e.Route.From, e.Route.To)
	}
	if e.Type == EventExhausted {
		s.Phase, s.Block = Blocked, e.Route
		return nil
	}
	for i := to; i <= s.Position; i++ {
		maps.DeleteFunc(s.progress[i].evidence, func(name string, evidence *Evidence) bool {
			return !evidence.Met || !mustFail(s.Flow.Steps[i].Expectation(name))
		})
	}
	s.progress[from].attempts++
	s.Position, s.progress[to].returned, s.Routes = to, e.Route, append(s.Routes, *e.Route)
	return nil
}

func (s *State) exhausted(step *Step) bool { return s.of(step).attempts >= step.Attempts() }

func mustFail(e *Expectation) bool { return e.Run != nil && e.Run.Fails }

func (s *State) waived(step *Step, e *Expectation) bool {
	_, waived := s.of(step).waivers[e.Name]
	return waived
}

// binds reports whether an expectation can hold a run up.
func (s *State) binds(step *Step, e *Expectation) bool { return e.Required && !s.waived(step, e) }

// met goes by the record. Whether a command's pass is stale is for [Machine.Next] to find out.
func (s *State) met(step *Step, e *Expectation) bool {
	evidence := s.of(step).evidence[e.Name]
	return evidence != nil && evidence.Met && (e.Kind != Artifact || !s.unrevised(step))
}

// unrevised reports whether the run came back to a step, and all its artifacts are as they were then.
func (s *State) unrevised(step *Step) bool {
	p := s.of(step)
	if p.returned == nil || len(p.returned.Artifacts) == 0 {
		return false
	}
	for name, hash := range p.returned.Artifacts {
		if evidence := p.evidence[name]; evidence != nil && evidence.Hash != hash {
			return false
		}
	}
	return true
}

func (s *State) unmet(step *Step) (unmet []*Expectation) {
	for i := range step.Gate.Expects {
		if e := &step.Gate.Expects[i]; s.binds(step, e) && !s.met(step, e) {
			unmet = append(unmet, e)
		}
	}
	return unmet
}
