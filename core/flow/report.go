package flow

import (
	"slices"
	"strings"
)

// Report is the evidence of a whole run.
type Report struct {
	*Status
	Evidence []Check `json:"evidence"`
	Routes   []Route `json:"routes,omitempty"`
	// Started is the commit at which the run began. Changes is nil for a run that an earlier release started.
	Started string   `json:"started_at,omitempty"`
	Changes *Changes `json:"changes,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
	// Findings has those that were open at some time of the run.
	Findings []string `json:"findings,omitempty"`
	// Refusals has a line for each time that a gate held the run.
	Refusals   []string     `json:"refusals,omitempty"`
	Earlier    []EarlierRun `json:"earlier_runs,omitempty"`
	IsImported bool         `json:"imported,omitempty"`
	// IsOutdated means that the code has changed since the run completed.
	IsOutdated bool `json:"outdated,omitempty"`
	// Kept has the promoted documents, and NothingKept the reason why there are none.
	Kept        []string `json:"kept,omitempty"`
	NothingKept string   `json:"nothing_kept,omitempty"`
	// Relays has the steps that other agents did, with their adapters.
	Relays []RelayedStep `json:"relays,omitempty"`
}

// RelayedStep is a relay that has ended.
type RelayedStep struct {
	Step string `json:"step"`
	Relay
}

// Report gathers the evidence. It looks at the files again, so that what no longer holds is not shown as verified.
func (m Machine) Report() (*Report, error) {
	r := m.Recorded()
	v := newEvaluation(m)
	var err error
	r.IsOutdated, err = m.HasCodeChangedSinceEnd()
	if err != nil {
		return nil, err
	}
	for i := range r.Evidence {
		c := &r.Evidence[i]
		step := m.stepNamed(c.Step)
		e := step.Expectation(c.Name)
		stillMatters := e.Lasting || step == m.Step() || e.Kind == Approval || e.Kind == Safeguards
		if c.Standing.Satisfied() && c.Standing != StandingWaived && stillMatters && m.evidence(step, e) != nil {
			if r.IsOutdated && (e.CoversTree || e.Kind == ChangedFiles || e.Kind == Safeguards) {
				c.Standing = StandingStale
			} else if err := e.Kind.rules().markIfStale(v, step, e, c); err != nil {
				return nil, err
			}
		}
	}
	if r.Changes != nil {
		return r, nil
	}
	r.Changes, err = m.World.Changes()
	return r, err
}

// HasCodeChangedSinceEnd reports whether a run has completed on other code than the present.
func (m Machine) HasCodeChangedSinceEnd() (bool, error) {
	if m.Phase != Completed || m.Ended.Code == "" {
		return false, nil
	}
	code, err := m.World.Code()
	return code != m.Ended.Code, err
}

// Recorded is the report by the log alone.
func (s *State) Recorded() *Report {
	r := &Report{
		Status: s.Status(), Evidence: []Check{}, Routes: s.Routes, Answers: s.Answers, IsImported: s.IsImported,
	}
	r.Findings = s.pastFindings()
	if s.Base != nil {
		r.Started, r.Earlier = s.Base.Commit, s.Base.Earlier
	}
	if s.Ended != nil {
		r.Changes = s.Ended.Changes
	}
	// The safeguards are about the whole run, so only the last look at them is shown.
	var safeguards *Check
	for step, e := range s.Flow.Expectations {
		c := s.check(step, e)
		switch {
		case e.Kind != Safeguards:
			r.Evidence = append(r.Evidence, c)
		case safeguards == nil || c.Standing != StandingPending:
			safeguards = &c
		}
	}
	if safeguards != nil {
		r.Evidence = append(r.Evidence, *safeguards)
	}
	for _, e := range s.Refusals {
		r.Refusals = append(r.Refusals, "at "+e.Step+": "+strings.Join(e.Lines, " / "))
	}
	r.Refusals = slices.Compact(r.Refusals)
	for _, e := range s.Promotions {
		r.Kept = append(r.Kept, e.Paths...)
		r.NothingKept = e.Note
	}
	if len(r.Kept) > 0 {
		r.NothingKept = ""
	}
	for _, e := range s.Relays {
		if e.Relay.Outcome != "" {
			r.Relays = append(r.Relays, RelayedStep{Step: e.Step, Relay: *e.Relay})
		}
	}
	return r
}

// Handoff is a brief from which another conversation can take the run up.
func (r *Report) Handoff() string {
	var p page
	p.WriteString(r.Drawing())
	var done []string
	for _, c := range r.Evidence {
		if c.Step != r.Step && c.Standing != StandingMissing && c.Standing != StandingPending {
			done = append(done, c.Step+"."+c.Name+" ["+string(c.Standing)+"]: "+c.finding())
		}
	}
	p.list("Evidence so far", done)
	r.writeHistory(&p)
	return p.String()
}

func (r *Report) writeHistory(p *page) {
	var routes, relays []string
	for _, route := range r.Routes {
		route.Output = "" // it means nothing on another machine
		routes = append(routes, "to "+route.To+" from "+route.String())
	}
	for _, relay := range r.Relays {
		relays = append(relays, relay.Step+" to "+relay.Adapter+": "+relay.Outcome)
	}
	p.list("Routes back", routes)
	p.list("Relayed", relays)
}
