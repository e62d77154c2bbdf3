package flow

import (
	"strings"
)

// Report is the evidence of a whole run.
type Report struct {
	*Status
	Evidence []Check `json:"evidence"`
	Routes   []Route `json:"routes,omitempty"`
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
	r := &Report{Status: m.Status(), Evidence: []Check{}, Routes: m.Routes}
	v := newEvaluation(m)
	for step, e := range m.Flow.Expectations {
		c := m.check(step, e)
		stillMatters := e.Lasting || step == m.Step()
		if c.Standing == StandingVerified && stillMatters {
			if err := e.Kind.rules().markIfStale(v, step, e, &c); err != nil {
				return nil, err
			}
		}
		r.Evidence = append(r.Evidence, c)
	}
	for _, e := range m.Promotions {
		r.Kept = append(r.Kept, e.Paths...)
		r.NothingKept = e.Note
	}
	if len(r.Kept) > 0 {
		r.NothingKept = ""
	}
	for _, e := range m.Relays {
		if e.Relay.Outcome != "" {
			r.Relays = append(r.Relays, RelayedStep{Step: e.Step, Relay: *e.Relay})
		}
	}
	return r, nil
}

// Markdown returns the report as text for a pull request.
func (r *Report) Markdown() string {
	var p page
	p.line("## Evidence\n\n%s", r.Headline())
	if r.Goal != "" {
		p.line("\nGoal: %s", escapeLine(r.Goal))
	}
	if len(r.Evidence) > 0 {
		p.line("\n| Step | Expectation | Result | Evidence |\n|---|---|---|---|")
		for _, c := range r.Evidence {
			finding := c.finding()
			if !c.Kind.traits().detailIsMarkdown || c.Standing == StandingWaived {
				finding = escapeLine(finding)
			}
			p.line("| %s | %s | %s | %s |", c.Step, c.label(), c.Standing, strings.ReplaceAll(finding, "|", `\|`))
		}
		p.line("\nVerified: checked by kit. Approved: said by a person. Attested: the agent's word, not checked.")
	}
	var waivers []string
	for _, w := range r.Waivers {
		waivers = append(waivers, w.Step+"."+w.Expect+": "+w.Reason)
	}
	p.list("Waived by a person", waivers)
	r.writeHistory(&p)
	p.list("Kept in", r.Kept)
	if r.NothingKept != "" {
		p.line("\nNothing was kept: %s", escapeLine(r.NothingKept))
	}
	return p.String()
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
