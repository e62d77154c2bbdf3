package knowledge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
)

// The kinds of finding.
const (
	Duplicate  = "duplicate"
	BrokenLink = "broken-link"
	Unreadable = "unreadable"
)

// Finding is something in a store that needs attention.
type Finding struct {
	Kind string `json:"kind"`
	// Nodes has the ids that it is about: all the duplicates, or a link's two ends.
	Nodes []string `json:"nodes,omitempty"`
	diag.Diagnostic
}

// Health is the result of [Graph.Health].
type Health struct {
	Provider string    `json:"provider"`
	Nodes    int       `json:"nodes"`
	Edges    int       `json:"edges"`
	Findings []Finding `json:"findings"`
}

// Diagnostics returns the findings as they are printed.
func (h *Health) Diagnostics() (list diag.List) {
	for _, f := range h.Findings {
		list.Add(f.Diagnostic)
	}
	return limit.Shown(list)
}

// Refused reports whether a finding is an error.
func (h *Health) Refused() bool { return h.Diagnostics().HasErrors() }

// Health finds unreadable entries and broken links, which are errors, and likely duplicates, which are warnings.
func (g *Graph) Health() *Health {
	h := &Health{Provider: g.Provider, Nodes: len(g.Nodes), Edges: len(g.Edges), Findings: []Finding{}}
	for _, fault := range g.Unreadable {
		h.Findings = append(h.Findings, Finding{Kind: Unreadable, Diagnostic: fault})
	}
	nodes := g.byID()
	bySource := map[string]*limit.Faults{}
	for _, e := range g.Edges {
		for _, end := range []string{e.From, e.To} {
			if e.External || nodes[end] != nil {
				continue
			}
			faults := cmp.Or(bySource[e.Provenance.Source], &limit.Faults{})
			bySource[e.Provenance.Source] = faults
			if faults.IsFull(diag.Error) {
				continue
			}
			faults.Add(diag.Errorf("broken link: %.500s does not exist", end).At(e.Provenance.position()).
				WithDetail("%.500s %s %.500s", e.From, e.Type, e.To).WithFix("Correct the link, or remove it."))
			added := faults.List[len(faults.List)-1]
			h.Findings = append(h.Findings, Finding{Kind: BrokenLink, Nodes: []string{e.From, e.To}, Diagnostic: added})
		}
	}
	for _, group := range similar(g.current()) {
		h.Findings = append(h.Findings, duplicateFinding(group))
	}
	return h
}

// current leaves out the nodes that are closed or have a successor, since marking one so is how a duplicate is settled.
func (g *Graph) current() (nodes []*Node) {
	settled := map[string]bool{}
	for _, e := range g.Edges {
		switch e.Type {
		case Supersedes:
			settled[e.To] = true
		case MergedInto:
			settled[e.From] = true
		}
	}
	for i, n := range g.Nodes {
		if !settled[n.ID] && n.Status != "closed" {
			nodes = append(nodes, &g.Nodes[i])
		}
	}
	return nodes
}

func duplicateFinding(group []*Node) Finding {
	const mostShown = 10
	var ids, lines []string
	for _, n := range group {
		ids = append(ids, n.ID)
		if len(lines) < mostShown {
			lines = append(lines, fmt.Sprintf("%.500s: %.500s", n.ID, n.Title))
		}
	}
	if len(group) > mostShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(group)-mostShown))
	}
	fault := diag.Warnf("likely duplicates: %d entries have much the same title", len(group)).
		At(group[0].Provenance.position()).WithDetail("%s", strings.Join(lines, "\n")).
		WithFix("If they are about one subject, merge them; if not, give them titles that say how they differ.")
	return Finding{Kind: Duplicate, Nodes: ids, Diagnostic: fault}
}
