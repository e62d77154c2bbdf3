package knowledge

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
)

// Draft is a node that is not in the store yet.
type Draft struct {
	// Type is "" for the provider's usual one.
	Type, Title, Body string
	Links             []Link
	// Date is today's, as 2026-01-31.
	Date string
}

// Link leads from a draft to a node's id. Evidence may also lie outside the store.
type Link struct {
	Relation
	Target string
}

// ParseLink reads RELATION=TARGET.
func ParseLink(text string) (Link, error) {
	name, target, _ := strings.Cut(text, "=")
	relation, known := RelationOf(name)
	if !known {
		var names []string
		for _, r := range Relations() {
			names = append(names, strings.ReplaceAll(r.Name, "_", "-"))
		}
		return Link{}, diag.Errorf("there is no relation %q", name).Suggest(name, names)
	}
	target = oneLine(target)
	if target == "" {
		return Link{}, diag.Errorf("the link %q has no target", text).WithFix("Write it as %s=ID.", name)
	}
	return Link{relation, target}, nil
}

// Proposal is a draft in a store's own form. Someone else puts it there.
type Proposal struct {
	// Status is always "proposed".
	Status   string `json:"status"`
	Provider string `json:"provider"`
	Type     string `json:"type"`
	Content  string `json:"content"`
	// Path is the file that Content would be, or with Append be added to.
	Path   string `json:"path,omitempty"`
	Append bool   `json:"append,omitempty"`
	// Command would file the draft, given Content as its input.
	Command []string `json:"command,omitempty"`
	// Similar has the ids of the nodes that the draft may duplicate.
	Similar []string `json:"similar"`
}

// Propose renders a draft, and says what it may duplicate. It refuses a link to an entry that the store lacks.
func Propose(ctx context.Context, store Provider, draft Draft) (*Proposal, error) {
	draft.Title = oneLine(draft.Title)
	draft.Body = strings.TrimSpace(draft.Body)
	if draft.Title == "" {
		return nil, diag.Errorf("the draft has no title").WithFix("Say in a few words what it is about.")
	}
	g, err := Read(ctx, store)
	if err != nil {
		return nil, err
	}
	nodes := g.byID()
	for _, link := range draft.Links {
		if nodes[link.Target] == nil && link.Name != "evidence" {
			return nil, unknownTarget(link.Target, slices.Sorted(maps.Keys(nodes)))
		}
	}
	proposal, err := store.Render(draft)
	if err != nil {
		return nil, err
	}
	proposal.Status = "proposed"
	proposal.Provider = g.Provider
	proposal.Similar = []string{}
	drafted := &Node{Type: proposal.Type, Title: draft.Title}
	for _, group := range similar(append(g.current(), drafted)) {
		if group[0] == drafted { // its empty id sorts first
			for _, n := range group[1:] {
				proposal.Similar = append(proposal.Similar, n.ID)
			}
		}
	}
	return proposal, nil
}

func unknownTarget(target string, ids []string) error {
	fault := diag.Errorf("the store has no entry %q", target).WithFix("Use an id that `kit knowledge graph` lists.")
	if i := slices.IndexFunc(ids, func(id string) bool { return strings.Contains(id, target) }); i >= 0 {
		return fault.WithFix("Did you mean %q?", ids[i])
	}
	return fault.Suggest(target, ids)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// ReadText reads the text that a user gives for a draft, from a file of that name.
func ReadText(name string, input io.Reader) (string, error) {
	data, err := limit.RuntimeFile.ReadAll(name, input)
	if err == nil {
		data, err = textfile.Decode(name, data)
	}
	return string(data), err
}
