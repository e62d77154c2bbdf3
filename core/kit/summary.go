package kit

import (
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// Summary describes a kit to its reader.
type Summary struct {
	ID           string            `json:"id"`
	Name         string            `json:"name"`
	Version      string            `json:"version,omitempty"`
	Description  string            `json:"description,omitempty"`
	Level        string            `json:"level"`
	Items        []ItemSummary     `json:"items"`
	Variables    []VariableSummary `json:"variables"`
	Dependencies []string          `json:"dependencies"`
}

// ItemSummary is one thing that a kit holds.
type ItemSummary struct {
	Kind        sdk.Kind `json:"kind"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
}

// VariableSummary is one setting that a kit takes.
type VariableSummary struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required"`
	Default     any    `json:"default,omitempty"`
}

// Summary lists what the kit holds.
func (c *Content) Summary() *Summary {
	s := &Summary{
		ID: c.ID, Name: c.Name, Version: c.Version, Description: c.Description, Level: c.Level(),
		Items: []ItemSummary{}, Variables: []VariableSummary{}, Dependencies: []string{},
	}
	for _, item := range c.Items {
		s.Items = append(s.Items, ItemSummary{item.Kind, item.Name, item.Summary()})
	}
	for _, kind := range manifest.Kinds() {
		s.Items = append(s.Items, c.blockSummaries(kind)...)
	}
	for _, v := range c.Variables {
		summary := VariableSummary{Name: v.Name, Description: v.Description, Required: v.Required()}
		if !v.Required() {
			summary.Default = Plain(v.Default)
		}
		s.Variables = append(s.Variables, summary)
	}
	for _, dep := range c.Dependencies {
		s.Dependencies = append(s.Dependencies, dep.ID)
	}
	return s
}

// blockSummaries lists the items of a kind that has no files.
func (c *Content) blockSummaries(kind manifest.Kind) (items []ItemSummary) {
	switch {
	case kind.Name == sdk.KindPermissions:
		for _, p := range c.Permissions {
			items = append(items, ItemSummary{kind.Name, p.Name, p.Reason})
		}
	case kind.Form == manifest.BlockOnly:
		for _, declared := range c.Declared(kind) {
			items = append(items, ItemSummary{kind.Name, declared.Name, declared.Description})
		}
	case kind.Form == manifest.Process:
		// A variable or the workspace can switch a process off, so only the resolved ones count.
		for _, p := range c.Processes {
			if p.Kind == kind.Name {
				items = append(items, ItemSummary{p.Kind, p.Name, p.Description})
			}
		}
	}
	return items
}

// Summary returns the item's description, from its frontmatter or else its block.
func (i *Item) Summary() string {
	if i.Doc != nil && i.Doc.Has("description") {
		return i.Doc.String("description")
	}
	return i.Description
}
