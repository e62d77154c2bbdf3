// Package knowledge is a graph of what a project knows, whatever store holds
// it. Providers read a store and render drafts for it; nothing here changes one.
package knowledge

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
		return cmp.Or(cmp.Compare(a.Provenance.Source, b.Provenance.Source), cmp.Compare(a.Provenance.Line, b.Provenance.Line))
	})
	g.Edges = append([]Edge{}, slices.CompactFunc(g.Edges, func(a, b Edge) bool { return ends(a, b) == 0 })...)
	return g, nil
}

// Relation is an edge as one of its ends states it.
type Relation struct {
	// Name is its spelling as a frontmatter key.
	Name string
	Type EdgeType
	// Inward means that the edge leads to the end that states it.
	Inward bool
}

// Relations lists the ways to state an edge.
func Relations() []Relation {
	return []Relation{
		{"supersedes", Supersedes, false}, {"superseded_by", Supersedes, true}, {"merged_into", MergedInto, false},
		{"blocks", Blocks, false}, {"blocked_by", Blocks, true}, {"evidence_of", EvidenceOf, false}, {"evidence", EvidenceOf, true},
		{"mentions", Mentions, false}, {"relates", Relates, false},
	}
}

// RelationOf finds a relation by its name, in which a hyphen or a space may stand for the underscore.
func RelationOf(name string) (Relation, bool) {
	name = strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), " ", "_"))
	switch name {
	case "related", "related_to", "relates_to":
		name = "relates"
	case "depends_on":
		name = "blocked_by"
	case "duplicate_of":
		name = "merged_into"
	}
	for _, r := range Relations() {
		if r.Name == name {
			return r, true
		}
	}
	return Relation{}, false
}

// Edge returns the edge that the node self states to another.
func (r Relation) Edge(self, other string, external bool, at Provenance) Edge {
	if r.Inward {
		self, other = other, self
	}
	return Edge{r.Type, self, other, external, at}
}

// Mention is the relation of a plain link in a text.
func Mention() Relation { return Relation{"mentions", Mentions, false} }

func (g *Graph) byID() map[string]*Node {
	nodes := make(map[string]*Node, len(g.Nodes))
	for i := range g.Nodes {
		nodes[g.Nodes[i].ID] = &g.Nodes[i]
	}
	return nodes
}
