package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/wording"
)

// mostListed is how many files or tests one list of a report shows.
const mostListed = 100

// Markdown returns the report as text for a pull request.
func (r *Report) Markdown() string {
	var p page
	p.line("## Evidence\n\n%s", r.Headline())
	if r.Goal != "" {
		p.line("\nGoal: %s", escapeLine(r.Goal))
	}
	if len(r.Inputs) > 0 {
		p.line("\nInputs: %s", escapeLine(r.Inputs.String()))
	}
	r.writeBase(&p)
	if len(r.Evidence) > 0 {
		p.WriteString(Table(r.Evidence))
		p.line("\nVerified: checked by kit. Well-formed: the agent's file has the right shape, whatever it says. " +
			"Approved, accepted: said by a person. Attested: the agent's word, not checked.")
	}
	var skipped []string
	for _, step := range r.Steps {
		if why := r.Skipped[step]; why != "" {
			skipped = append(skipped, step+": "+why)
		}
	}
	p.list("Skipped steps", skipped)
	p.WriteString(Details(r.Evidence))
	p.WriteString(r.Changes.Markdown())
	p.WriteString(r.SaidByPeople())
	p.list("Findings as the gates first saw them", r.Findings)
	p.list("Refused by a gate", r.Refusals)
	r.writeHistory(&p)
	var earlier []string
	for _, run := range r.Earlier {
		line := fmt.Sprintf("%s of %s was %s at %s: %s", run.Run, run.Flow, run.Phase, run.Step, run.Why)
		line = strings.TrimSuffix(line, ": ")
		if run.Failed != nil {
			line += " (these new tests had failed in it: " +
				wording.Some(slices.Sorted(maps.Keys(run.Failed)), 10) + ")"
		}
		if run.OldReds != nil {
			line += " (these old tests were red in it: " + wording.Some(run.OldReds, 10) + ")"
		}
		if run.Findings != nil {
			line += " (these findings were open in it: " + wording.Some(run.Findings, 10) + ")"
		}
		earlier = append(earlier, line)
	}
	p.list("Earlier runs on this base", earlier)
	p.list("Kept in", r.Kept)
	if r.NothingKept != "" {
		p.line("\nNothing was kept: %s", escapeLine(r.NothingKept))
	}
	return p.String()
}

func (r *Report) writeBase(p *page) {
	switch {
	case r.Changes == nil:
	case r.Started == "":
		p.line("\nBase: the files as they were at the start. There was no commit.")
	case r.Changes.Base != r.Started:
		p.line("\nBase: %.12s. The run began at %.12s, and has taken in newer commits.", r.Changes.Base, r.Started)
	default:
		p.line("\nBase: %.12s", r.Started)
	}
	if r.IsOutdated {
		p.line("\n**The code has changed since the run completed.** No gate has seen those changes.")
	}
	if r.IsImported {
		p.line("\nThe run was saved, and resumed in another clone.")
	}
}

// Table returns some checks as a table in Markdown.
func Table(checks []Check) string {
	var p page
	p.line("\n| Step | Expectation | Result | Evidence |\n|---|---|---|---|")
	for _, c := range checks {
		finding := c.finding()
		if !c.Kind.traits().detailIsMarkdown || c.Standing == StandingWaived {
			finding = escapeLine(finding)
		}
		p.line("| %s | %s | %s | %s |", c.Step, c.label(), c.Standing, strings.ReplaceAll(finding, "|", `\|`))
	}
	return p.String()
}

// Details returns, as Markdown, the tests by name and all else of some checks that their table has no room for.
func Details(checks []Check) string {
	var p page
	// Several expectations may have one command's result.
	shown := map[string]bool{}
	list := func(title string, entries []string, style func(string) string) {
		key := title + strings.Join(entries, "\n")
		if !shown[key] {
			shown[key] = true
			p.styledList(title, FirstLines(entries, mostListed), style)
		}
	}
	for _, c := range checks {
		if t := c.Tests; t != nil {
			list("Red: failed before the change", t.Red, codeSpan)
			list("Green: the same tests pass", t.Green, codeSpan)
			list("Failing, as at the base", t.Known, codeSpan)
			list("Flaky: failed, and then passed on the same code", t.Flaky, codeSpan)
		}
		list(c.Step+"."+c.Name, c.Lines, escapeLine)
		if !c.Standing.Satisfied() {
			list("Not met in "+c.Step+"."+c.Name, c.Faults, escapeLine)
			p.concerns("Not accepted by anyone", c.Concerns)
		}
	}
	return p.String()
}

// Markdown lists the files. It is empty for no changes that are known.
func (c *Changes) Markdown() string {
	if c == nil {
		return ""
	}
	var p page
	var own, before []string
	for _, f := range c.Files {
		if f.Before {
			before = append(before, codeSpan(f.Path)+" "+f.How)
		} else {
			own = append(own, codeSpan(f.Path)+" "+f.How)
		}
	}
	if own == nil {
		p.line("\nNo file was changed.")
	}
	const mostBefore = 10
	asItIs := func(text string) string { return text }
	p.styledList("Files changed", FirstLines(own, mostListed), asItIs)
	p.list("Committed here during the run, on a main branch, and so not checked as part of it", c.MadeHere)
	p.styledList("Changed before the run began", FirstLines(before, mostBefore), asItIs)
	return p.String()
}

// SaidByPeople returns, as Markdown, all that was approved, accepted and waived.
func (r *Report) SaidByPeople() string {
	var p page
	var approvals, gaps, waivers []string
	for _, a := range r.Answers {
		said := fmt.Sprintf("%s.%s, in the %s on %s", a.Step, a.Expect, a.By, a.Time.Format("2006-01-02 15:04 MST"))
		switch {
		case a.Question != "" && a.Files != nil:
			about := wording.Some(a.Files, 5)
			if a.Unbound != nil {
				about += "; later steps were free to rewrite " + wording.Some(a.Unbound, 5)
			}
			approvals = append(approvals, said+": "+a.Question+" ("+about+")")
		case a.Question != "":
			approvals = append(approvals, said+": "+a.Question)
		case a.Reason != "" && a.Faults != nil:
			gaps = append(gaps, said+": "+a.Reason+" ("+strings.Join(a.Faults, "; ")+")")
		case a.Reason != "":
			gaps = append(gaps, said+": "+a.Reason)
		}
		p.concerns("Accepted by a person ("+said+")", a.Concerns)
	}
	for _, w := range r.Waivers {
		waivers = append(waivers, w.Step+"."+w.Expect+": "+w.Reason)
	}
	p.list("Approved by a person", approvals)
	p.list("Gaps that a person accepted", gaps)
	p.list("Waived by a person", waivers)
	return p.String()
}

// ConcernsAsMarkdown returns each concern with its lines, after a title.
func ConcernsAsMarkdown(title string, concerns []Concern) string {
	var p page
	p.concerns(title, concerns)
	return p.String()
}

// FilesAsMarkdown returns a list of paths under a title, or "" for none.
func FilesAsMarkdown(title string, names []string) string {
	var p page
	p.styledList(title, FirstLines(names, mostListed), codeSpan)
	return p.String()
}

func (p *page) concerns(title string, concerns []Concern) {
	for _, concern := range concerns {
		p.line("\n%s: %s", title, escapeLine(concern.Title))
		if lines := strings.Join(concern.Lines, "\n"); lines != "" {
			fence := fenceFor(lines, "```")
			p.line("\n%sdiff\n%s\n%s", fence, lines, fence)
		}
	}
}
