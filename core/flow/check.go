package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Standing is how an expectation stands.
type Standing string

// The standings. The first four tell apart what kit checked, a file of the right shape, what a person said and what an
// agent said. StandingAccepted is a gap or a concern that a person has accepted.
// StandingPending is what [Machine.Next] has yet to run, look at or ask for.
const (
	StandingVerified   Standing = "verified"
	StandingWellFormed Standing = "well-formed"
	StandingApproved   Standing = "approved"
	StandingAttested   Standing = "attested"
	StandingAccepted   Standing = "accepted"
	StandingWaived     Standing = "waived"
	StandingPending    Standing = "pending"
	StandingMissing    Standing = "missing"
	StandingFailed     Standing = "failed"
	StandingStale      Standing = "stale"
	StandingUnchanged  Standing = "unchanged"
	StandingAsked      Standing = "asked"
)

// Satisfied reports whether a gate accepts this standing.
func (s Standing) Satisfied() bool {
	return slices.Contains([]Standing{
		StandingVerified, StandingWellFormed, StandingApproved, StandingAttested, StandingAccepted, StandingWaived,
	}, s)
}

// Check is an expectation with what a run knows of it.
type Check struct {
	Step     string   `json:"step"`
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Required bool     `json:"required"`
	Standing Standing `json:"standing"`
	// Wants is what is asked for, and Detail what was found.
	Wants  string    `json:"wants"`
	Detail string    `json:"detail,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Schema string    `json:"schema,omitempty"`
	Files  []string  `json:"files,omitempty"`
	Faults []string  `json:"faults,omitempty"`
	// Concerns are those that a person has yet to accept, and Reason is why the agent asks them to accept a gap.
	Concerns []Concern `json:"concerns,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	// Subjects has the files that an approval is about.
	Subjects []string `json:"subjects,omitempty"`
	Tests    *Tests   `json:"tests,omitempty"`
	// Lines is what the report shows of an artifact, or of the commands that one names.
	Lines []string `json:"lines,omitempty"`
	// Output is the file with all that a command printed, and Tail its end.
	Output string `json:"output,omitempty"`
	Tail   string `json:"tail,omitempty"`
	// Fix says how to meet the expectation.
	Fix string `json:"fix,omitempty"`
}

// NewCheck describes an expectation by its evidence alone, which may be nil.
func NewCheck(step *Step, e *Expectation, evidence *Evidence) Check {
	return newCheck(anyRun, step, e, evidence)
}

func newCheck(run string, step *Step, e *Expectation, evidence *Evidence) Check {
	kind := e.Kind.rules()
	c := kind.assess(e, evidence)
	c.Step = step.Name
	c.Name = e.Name
	c.Kind = e.Kind
	c.Required = e.Required
	c.Wants = kind.summary(e, run)
	return c
}

// findings starts a check from evidence. It is pending if there is none, and otherwise failed or whenMet.
func findings(evidence *Evidence, whenMet Standing) Check {
	if evidence == nil {
		return Check{Standing: StandingPending}
	}
	c := Check{
		Standing: StandingFailed, Detail: evidence.Note, Time: evidence.Time,
		Files: evidence.Files, Faults: faultsOf(evidence), Output: evidence.Output,
		Fix: evidence.Fix, Tests: evidence.Tests, Lines: evidence.Lines,
	}
	switch {
	case evidence.isOutdated:
		c.Standing = StandingStale
	case evidence.Met && len(evidence.unmended) == 0:
		c.Standing = whenMet
	}
	return c
}

// check describes an expectation by its evidence and by what else the run knows: waivers, questions and routes.
func (s *State) check(step *Step, e *Expectation) Check {
	evidence := s.evidence(step, e)
	c := newCheck(s.Run, step, e, evidence)
	c.Concerns, c.Reason = s.openConcerns(evidence), s.admission(step, e)
	switch {
	case s.waived(step, e):
		c.Standing = StandingWaived
		c.Detail = s.progressAt(step).waivers[e.Name]
		c.Faults, c.Concerns = nil, nil
	case s.asked(step, e):
		c.Standing = StandingAsked
	case s.isGapAccepted(step, e) || s.met(step, e) && len(evidence.Concerns) > 0:
		c.Standing = StandingAccepted
	case s.holds(step, e) && len(c.Concerns) > 0:
		c.Standing = StandingFailed
	case c.Standing == StandingWellFormed && !s.met(step, e):
		c.Standing = StandingUnchanged
	}
	if e.Kind == Approval {
		s.describeApproval(step, e, &c)
	}
	c.Fix = s.adviceOn(step, e, c)
	return c
}

func (s *State) describeApproval(step *Step, e *Expectation, c *Check) {
	c.Subjects = s.filesOf(step)
	wasGiven := slices.ContainsFunc(s.Answers, func(a Answer) bool { return a.Step == step.Name && a.Expect == e.Name })
	if wasGiven && !c.Standing.Satisfied() && s.progressAt(step).returned == nil {
		c.Detail = "the earlier approval is void, because what it was for has changed"
	}
}

// adviceOn says how to meet an expectation, and how to ask a person if that cannot be done.
func (s *State) adviceOn(step *Step, e *Expectation, c Check) string {
	switch {
	case c.Standing.Satisfied():
		return ""
	case c.Standing == StandingAsked:
		ask := "Show the user this, and put the question. "
		if len(c.Concerns) > 0 && c.Reason == "" {
			ask = "If this was not meant, undo it and run `kit flow next`. If it was, show the user these lines, " +
				"and say why. "
		}
		return ask + "They answer by typing `approve` in the chat, or with `kit flow approve --run " + s.Run +
			"` in their own terminal."
	case s.holds(step, e) && len(c.Concerns) > 0:
		return "If this was not meant, undo it. If it was, kit asks the user once the rest of the gate is met."
	}
	advice := cmp.Or(c.Fix, e.Kind.rules().advice(s, step, e, c))
	if c.Required && (c.Standing == StandingFailed || c.Standing == StandingStale) {
		advice += fmt.Sprintf("\nIf it cannot be met honestly, ask the user to accept that: "+
			"`kit flow ask %s --reason \"why\" --run %s`", s.nameOf(step, e), s.Run)
	}
	return advice
}

// refusal says in a line why the check holds a run up. It has no time in it, so that a repeat can be told.
func (c Check) refusal() string {
	reasons := FirstLines(c.Faults, 3)
	for _, concern := range c.Concerns {
		reasons = append(reasons, concern.Title)
	}
	return strings.TrimSuffix(c.Name+" "+string(c.Standing)+": "+strings.Join(reasons, "; "), ": ")
}

// checks describes the current gate, and whatever a person is asked about an earlier one.
// It leaves out the safeguards while they have nothing to say.
func (s *State) checks() (checks []Check) {
	for step, e := range s.Flow.Expectations {
		isSilent := e.Kind == Safeguards && len(s.openConcerns(s.evidence(step, e))) == 0
		if step == s.Step() && !isSilent || s.asked(step, e) {
			checks = append(checks, s.check(step, e))
		}
	}
	return checks
}
