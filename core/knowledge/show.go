package knowledge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kit/kit/core/internal/mermaid"
)

// Text lists each node with the edges that lead from it, and those that come from outside the store.
func (g *Graph) Text() string {
	nodes := g.byID()
	edges := map[string][]string{}
	for _, e := range g.Edges {
		owner, line := e.From, fmt.Sprintf("-%s-> %s", e.Type, e.To)
		if nodes[e.From] == nil {
			owner, line = e.To, fmt.Sprintf("<-%s- %s", e.Type, e.From)
		}
		if e.External {
			line += " (external)"
		} else if nodes[e.From] == nil || nodes[e.To] == nil {
			line += " (missing)"
		}
		edges[owner] = append(edges[owner], line)
	}
	var text strings.Builder
	for _, n := range g.Nodes {
		fmt.Fprintf(&text, "%s (%s): %s\n", n.ID, strings.TrimSuffix(n.Type+", "+n.Status, ", "), oneLine(n.Title))
		for _, line := range edges[n.ID] {
			fmt.Fprintf(&text, "  %s\n", line)
		}
	}
	return text.String()
}

// Mermaid draws the graph as a flowchart. An end that is no node is round, and a broken link dotted.
func (g *Graph) Mermaid() string {
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	numbers := map[string]int{}
	for i, n := range g.Nodes {
		numbers[n.ID] = i
		fmt.Fprintf(&text, "  n%d[\"%s\"]\n", i, mermaid.Label(n.Type+": "+cmp.Or(n.Title, n.ID)))
	}
	for _, e := range g.Edges {
		arrow := "-->"
		for _, end := range []string{e.From, e.To} {
			if _, drawn := numbers[end]; !drawn {
				numbers[end] = len(numbers)
				fmt.Fprintf(&text, "  n%d([\"%s\"])\n", numbers[end], mermaid.Label(end))
			}
			if !e.External && numbers[end] >= len(g.Nodes) {
				arrow = "-.->"
			}
		}
		fmt.Fprintf(&text, "  n%d %s|%s| n%d\n", numbers[e.From], arrow, e.Type, numbers[e.To])
	}
	return text.String()
}
