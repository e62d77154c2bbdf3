package knowledge

import (
	"strings"
)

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
		{Name: "supersedes", Type: Supersedes},
		{Name: "superseded_by", Type: Supersedes, Inward: true},
		{Name: "merged_into", Type: MergedInto},
		{Name: "blocks", Type: Blocks},
		{Name: "blocked_by", Type: Blocks, Inward: true},
		{Name: "evidence_of", Type: EvidenceOf},
		{Name: "evidence", Type: EvidenceOf, Inward: true},
		{Name: "mentions", Type: Mentions},
		{Name: "relates", Type: Relates},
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
	return Edge{Type: r.Type, From: self, To: other, External: external, Provenance: at}
}

// Mention is the relation of a plain link in a text.
func Mention() Relation { return Relation{Name: "mentions", Type: Mentions} }
