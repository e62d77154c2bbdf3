package flow

import (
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
	// Running is the command that has begun and not ended. The log cannot tell whether its process still lives.
	Running *Running
	Routes  []Route
	// Promotions, Waivers and Relays hold those events.
	Promotions, Waivers, Relays []Event

	Conversation string
	// Stops counts how often the agent was kept from stopping since the run last made progress.
	Stops int

	// steps maps a step's name to its index in the flow and in progress.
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

func (s *State) stepNamed(name string) *Step { return &s.Flow.Steps[s.steps[name]] }

func (s *State) progressAt(step *Step) *progress { return &s.progress[s.steps[step.Name]] }

// evidence returns what the run has recorded for an expectation, or nil.
func (s *State) evidence(step *Step, e *Expectation) *Evidence {
	return s.progressAt(step).evidence[e.Name]
}

// exhausted reports whether a step's gate has used all its attempts.
func (s *State) exhausted(step *Step) bool { return s.progressAt(step).attempts >= step.Attempts() }

func (s *State) waived(step *Step, e *Expectation) bool {
	_, waived := s.progressAt(step).waivers[e.Name]
	return waived
}

// enforced reports whether an expectation can hold a run up.
func (s *State) enforced(step *Step, e *Expectation) bool { return e.Required && !s.waived(step, e) }

// mustLast reports whether an expectation has to hold again when the run completes.
func (s *State) mustLast(step *Step, e *Expectation) bool { return e.Lasting && s.enforced(step, e) }

// met reports whether the recorded evidence meets an expectation. Only [Machine.Next] finds out if it is stale.
func (s *State) met(step *Step, e *Expectation) bool {
	if evidence := s.evidence(step, e); evidence == nil || !evidence.Met {
		return false
	}
	return !e.Kind.traits().mustBeRevised || !s.awaitsRevision(step)
}

// unmet returns the expectations that keep the run from leaving a step.
func (s *State) unmet(step *Step) (unmet []*Expectation) {
	for i := range step.Gate.Expects {
		if e := &step.Gate.Expects[i]; s.enforced(step, e) && !s.met(step, e) {
			unmet = append(unmet, e)
		}
	}
	return unmet
}
