// Package knowledge is a graph of what a project knows, whatever store holds
// it. Providers read a store and render drafts for it; nothing here changes one.
package knowledge

import (
	"cmp"
	"context"
	"slices"

	"github.com/kit/kit/core/diag"
)

// The usual types of node. A store may have others.
const (
	Note     = "note"
	Decision = "decision"
	Issue    = "issue"
	Session  = "session"
	Person   = "person"
)

// EdgeType is one of a closed set.
type EdgeType string

// The types of edge. Each reads from From to To: "a blocks b".
const (
	Supersedes EdgeType = "supersedes"
	MergedInto EdgeType = "merged-into"
	Blocks     EdgeType = "blocks"
	EvidenceOf EdgeType = "evidence-of"
	Mentions   EdgeType = "mentions"
	Relates    EdgeType = "relates"
)

// Provenance says where a node or an edge was read.
type Provenance struct {
	Provider string `json:"provider"`
	// Source is a file or a URL.
	Source string `json:"source"`
	Line   int    `json:"line,omitempty"`
}

func (p Provenance) position() diag.Position { return diag.Position{File: p.Source, Line: p.Line} }

// Node is one piece of knowledge.
type Node struct {
	ID         string     `json:"id"`
	Type       string     `json:"type"`
	Title      string     `json:"title"`
	Status     string     `json:"status,omitempty"`
	Provenance Provenance `json:"provenance"`
}

// Edge is a link. An end that is no node is broken, unless the edge is external.
type Edge struct {
	Type EdgeType `json:"type"`
	From string   `json:"from"`
	To   string   `json:"to"`
	// External means that one end lies outside the store, as a URL or a source file does.
	External   bool       `json:"external,omitempty"`
	Provenance Provenance `json:"provenance"`
}

// Graph is all that a store holds.
type Graph struct {
	Provider string `json:"provider"`
	Nodes    []Node `json:"nodes"`
	Edges    []Edge `json:"edges"`
	// Unreadable has the faults of entries whose links could not be read. Such an entry is still a node.
	Unreadable diag.List `json:"-"`
}

// Provider is a store.
type Provider interface {
	// Read returns the store's nodes and edges, in any order.
	Read(ctx context.Context) (*Graph, error)
	// Render writes a draft in the store's own form, and returns it.
	Render(draft Draft) (*Proposal, error)
}

// Read returns a store's graph, sorted and with each edge once.
func Read(ctx context.Context, store Provider) (*Graph, error) {
	g, err := store.Read(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(g.Nodes, func(a, b Node) int { return cmp.Compare(a.ID, b.ID) })
	// A store that changes while its pages are read may list an entry twice.
	g.Nodes = append([]Node{}, slices.CompactFunc(g.Nodes, func(a, b Node) bool { return a.ID == b.ID })...)
	ends := func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Type, b.Type), cmp.Compare(a.To, b.To))
	}
	slices.SortFunc(g.Edges, func(a, b Edge) int {
		if order := ends(a, b); order != 0 {
			return order
		}
		first, second := a.Provenance, b.Provenance
		return cmp.Or(cmp.Compare(first.Source, second.Source), cmp.Compare(first.Line, second.Line))
	})
	g.Edges = append([]Edge{}, slices.CompactFunc(g.Edges, func(a, b Edge) bool { return ends(a, b) == 0 })...)
	return g, nil
}

func (g *Graph) byID() map[string]*Node {
	nodes := make(map[string]*Node, len(g.Nodes))
	for i := range g.Nodes {
		nodes[g.Nodes[i].ID] = &g.Nodes[i]
	}
	return nodes
}
