package flow

import "time"

// Standing is how an expectation stands.
type Standing string

// The standings. The first three tell apart what kit checked, what a person said and what an agent said.
// StandingPending is what [Machine.Next] has yet to run, look at or ask for.
const (
	StandingVerified  Standing = "verified"
	StandingApproved  Standing = "approved"
	StandingAttested  Standing = "attested"
	StandingWaived    Standing = "waived"
	StandingPending   Standing = "pending"
	StandingMissing   Standing = "missing"
	StandingFailed    Standing = "failed"
	StandingStale     Standing = "stale"
	StandingUnchanged Standing = "unchanged"
	StandingAsked     Standing = "asked"
)

// Satisfied reports whether a gate accepts this standing.
func (s Standing) Satisfied() bool {
	return s == StandingVerified || s == StandingApproved || s == StandingAttested || s == StandingWaived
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
		Files: evidence.Files, Faults: evidence.Faults, Output: evidence.Output,
	}
	if evidence.Met {
		c.Standing = whenMet
	}
	return c
}

// check describes an expectation by its evidence and by what else the run knows: waivers, questions and routes.
func (s *State) check(step *Step, e *Expectation) Check {
	c := newCheck(s.Run, step, e, s.evidence(step, e))
	switch {
	case s.waived(step, e):
		c.Standing = StandingWaived
		c.Detail = s.progressAt(step).waivers[e.Name]
		c.Faults = nil
	case c.Standing == StandingPending && s.asked(step, e):
		c.Standing = StandingAsked
	case c.Standing == StandingVerified && !s.met(step, e):
		c.Standing = StandingUnchanged
	}
	if !c.Standing.Satisfied() {
		c.Fix = e.Kind.rules().advice(s, step, e, c)
	}
	return c
}

func (s *State) checks(step *Step) (checks []Check) {
	for i := range step.Gate.Expects {
		checks = append(checks, s.check(step, &step.Gate.Expects[i]))
	}
	return checks
}
