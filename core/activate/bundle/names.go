package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// This file keeps the names in an item's text true, where the workspace or kit has changed them.

// staysBeside reports whether every client has a skill in its folder of skills, under the skill's own name.
func (m *Member) staysBeside(skill *kit.Item) bool {
	return m.NameOf(skill.Kind, skill.Name) == skill.Name && !skill.Doc.Bool(profile.Manual)
}

// followRenames puts the new names of the kit's items wherever its texts and its hooks call them.
func (m *Member) followRenames() {
	m.renameForHooks()
	var called []packaging.Rename
	for _, address := range slices.Sorted(maps.Keys(m.Spec.Rename)) {
		kind, old, _ := strings.Cut(address, ".")
		name := m.Spec.Rename[address]
		switch sdk.Kind(kind) {
		case sdk.KindServer:
			m.respell(func(text string) string { return packaging.RenameServer(text, old, name) })
		case sdk.KindSkill, sdk.KindCommand, sdk.KindAgent:
			// An item of another kind may have kept the name.
			isKept := slices.ContainsFunc(m.Items, func(item *kit.Item) bool {
				return m.NameOf(item.Kind, item.Name) == old
			})
			called = append(called, packaging.Rename{Kind: sdk.Kind(kind), Old: old, Name: name, InCode: !isKept})
		default:
		}
	}
	if called == nil {
		return
	}
	renames := packaging.NewRenames(called)
	m.respell(renames.InText)
	for _, item := range m.Items {
		if item.Doc != nil {
			renames.InKeys(item.Doc)
		}
	}
}

// respell passes the kit's texts through a function.
func (m *Member) respell(respell func(string) string) {
	for _, item := range m.Items {
		if item.Doc != nil {
			item.Doc.Respell(respell)
		}
	}
}

// renameForHooks lets each handler go on knowing a renamed item by the name that it was written for.
func (m *Member) renameForHooks() {
	for i := range m.Processes {
		p := &m.Processes[i]
		if p.Event.HasTool() {
			p.Servers = m.knownNames(p.Servers, sdk.KindServer)
			p.Skills = m.knownNames(p.Skills, sdk.KindSkill, sdk.KindCommand)
		}
		if p.Event.HasTool() || p.Event == sdk.SubagentStart || p.Event == sdk.SubagentStop {
			p.Agents = m.knownNames(p.Agents, sdk.KindAgent)
		}
	}
}

// knownNames takes a handler's names for items by their names in the kit, and returns them by those in the clients.
func (m *Member) knownNames(declared map[string]string, kinds ...sdk.Kind) map[string]string {
	known := maps.Clone(declared)
	renamed := map[string]string{}
	for address, name := range m.Spec.Rename {
		kind, old, _ := strings.Cut(address, ".")
		if slices.Contains(kinds, sdk.Kind(kind)) {
			renamed[name] = cmp.Or(declared[old], old)
			delete(known, old)
		}
	}
	if len(renamed) == 0 {
		return declared
	}
	maps.Copy(renamed, known)
	return renamed
}

// nameOthersItems turns "plugin:item" into the item's name, where one plugin calls on another that is installed.
func (b *builder) nameOthersItems() {
	isConverted := func(m *Member) bool { return m.IsConverted() }
	if len(b.Members) < 2 || !slices.ContainsFunc(b.Members, isConverted) {
		return
	}
	names := map[string]string{}
	for _, m := range b.Members {
		for _, item := range m.Items {
			if manifest.KindOf(item.Kind).Namespace != "" && item.Kind != sdk.KindRule {
				names[m.ID+":"+item.Name] = m.NameOf(item.Kind, item.Name)
			}
		}
	}
	for _, m := range b.Members {
		for _, item := range m.Items {
			if m.IsConverted() && item.Doc != nil {
				item.Doc.Respell(func(text string) string { return packaging.RewriteReferences(text, names) })
			}
		}
	}
}
