package flow

import (
	"maps"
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
	Inputs    Inputs
	// Flow has each step that the run has reached as it was settled, and the later ones as they are declared.
	Flow    *Definition
	Base    *Base
	Started time.Time
	Phase   Phase
	// Position is the index of the current step. Past the last one, the run has completed.
	Position int
	// Asks names the expectations that a person has been asked about. One of an earlier step is "STEP.NAME".
	Asks []string
	// Block is the route that found no attempt left. It stands until a person resumes the run.
	Block *Route
	// Running is the command that has begun and not ended. The log cannot tell whether its process still lives.
	Running *Running
	Routes  []Route
	// Promotions, Waivers, Relays and Refusals hold those events.
	Promotions, Waivers, Relays, Refusals []Event
	// Answers has all that a person has approved or accepted.
	Answers []Answer
	// Targets has the tests that the run is to make pass, as they were typed.
	Targets []string
	// Failed has each new test that a gate has seen fail, with the number of new tests that there were then.
	Failed map[string]int
	// PassedReds has, by the command, the last red that a gate has accepted.
	PassedReds map[string]*Evidence
	// Wrote has the files that the gates' commands write at each run.
	Wrote map[string]bool
	// Ended is the event that completed or cancelled the run.
	Ended *Event
	// IsImported means that the run was saved in another clone.
	IsImported bool

	Conversation string
	// Stops counts how often the agent was kept from stopping since the run last made progress.
	Stops int
	// Spoke is when the user last wrote to the agent, in nanoseconds. It is zero once the run has been driven since.
	Spoke int64

	// accepted has the ids of the concerns that a person has accepted.
	accepted map[string]bool
	// askedAbout is the digest of the code when the present questions were put.
	askedAbout string
	// declared has the steps that the run started with.
	declared []Step
	// steps maps a step's name to its index in Flow. A step with passes has that of the first.
	steps    map[string]int
	progress map[string]*progress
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
	// admissions has the agent's reason for each gap that awaits an answer, and gaps the faults that a person accepted.
	admissions map[string]string
	gaps       map[string][]string
	// firstCode is the digest of the code when the run first came here, and lastCode when it last did.
	firstCode, lastCode string
	// reached is when the run last came here.
	reached time.Time
	// firstSeen has the digest of the code on which the gate first saw each text of an artifact, and each finding.
	firstSeen map[sighting]string
	// faulted has, by its name, the last look at an artifact that showed findings which are still open.
	faulted map[string]*Evidence
	// returned is the route that led back here, until the gate passes again.
	returned *Route
	// pass is the step as it was settled last.
	pass *Step
	// passedAs is the step as it was when its gate last passed.
	passedAs *Step
	// before is for [State.ChangedBefore]. A step is under way from when the run comes to it until its last pass is
	// through.
	before                 Before
	wasReached, isUnderWay bool
}

// Step returns the current step, or nil if the run has completed.
func (s *State) Step() *Step {
	if s.Position == len(s.Flow.Steps) {
		return nil
	}
	return &s.Flow.Steps[s.Position]
}

// lastDone returns the index of the step at whose gate a completed run has ended.
func (s *State) lastDone() int { return s.steps[s.Ended.Step] }

func (s *State) stepNamed(name string) *Step { return &s.Flow.Steps[s.steps[name]] }

func (s *State) progressAt(step *Step) *progress { return s.progressOf(step.Name) }

func (s *State) progressOf(name string) *progress {
	if s.progress[name] == nil {
		s.progress[name] = &progress{waivers: map[string]string{}}
	}
	return s.progress[name]
}

// evidence returns what the run has recorded for an expectation, or nil.
func (s *State) evidence(step *Step, e *Expectation) *Evidence {
	evidence := s.progressAt(step).evidence[e.Name]
	if evidence != nil && s.isVoid(step, evidence) {
		return nil
	}
	return evidence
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
	return s.isGapAccepted(step, e) || s.holds(step, e) && len(s.openConcerns(s.evidence(step, e))) == 0
}

// holds is [State.met] without regard to what a person has accepted, or has yet to.
func (s *State) holds(step *Step, e *Expectation) bool {
	evidence := s.evidence(step, e)
	if evidence == nil || !evidence.Met || evidence.isOutdated || len(evidence.unmended) > 0 {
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

// Reds returns the evidence of each command that has failed as it must, by the command.
// It takes those before a step, or with nil all.
func (s *State) Reds(upTo *Step) map[string]*Evidence {
	reds := map[string]*Evidence{}
	for step, e := range s.Flow.Expectations {
		evidence := s.evidence(step, e)
		if e.mustFail() && evidence != nil && evidence.Met && (upTo == nil || s.steps[step.Name] < s.steps[upTo.Name]) {
			reds[e.Run.String()] = evidence
		}
	}
	return reds
}

// OpenFindings lists the faults of the run's artifacts that only a change of the code can mend, and the ids of the
// files that it had changed when they were found. They stay open until their gate passes, also after a route back.
func (s *State) OpenFindings() (findings []string, files map[string]string) {
	files = map[string]string{}
	for step, e := range s.Flow.Expectations {
		if faulted := s.progressAt(step).faulted[e.Name]; faulted != nil && s.enforced(step, e) {
			findings = append(findings, faulted.Findings...)
			maps.Copy(files, faulted.Changed)
		}
	}
	return findings, files
}

// RedStep names the last step before one that has a command which must fail.
func (s *State) RedStep(before *Step) (name string) {
	for step, e := range s.Flow.Expectations {
		if e.mustFail() && s.steps[step.Name] < s.steps[before.Name] {
			name = step.Name
		}
	}
	return name
}

// FirstCode returns the digest of the code when the run first came to a step, or "" if that was not noted.
func (s *State) FirstCode(step *Step) string { return s.progressAt(step).firstCode }
