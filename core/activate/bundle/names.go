package bundle

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/clients"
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
	for _, address := range slices.Sorted(maps.Keys(m.Spec.Rename)) {
		kind, old, _ := strings.Cut(address, ".")
		name := m.Spec.Rename[address]
		switch sdk.Kind(kind) {
		case sdk.KindServer:
			m.renameServer(old, name)
		case sdk.KindSkill, sdk.KindCommand:
			m.renameCalled(old, name, "Skill", "skills")
		case sdk.KindAgent:
			m.renameCalled(old, name, "Agent", "agent")
			m.renameCalled(old, name, "Task", "agent")
		default:
		}
	}
}

func (m *Member) renameServer(old, name string) {
	m.respell(func(text string) string { return packaging.RenameServer(text, old, name) })
}

// renameCalled renames an item that a tool takes as its argument, and that a key of the frontmatter may name.
// In prose, only a name that is marked as one counts, since it is often an ordinary word too.
func (m *Member) renameCalled(old, name, tool, key string) {
	pairs := []string{tool + "(" + old + ")", tool + "(" + name + ")"}
	// An item of another kind may have kept the name.
	isOnlyOne := !slices.ContainsFunc(m.Items, func(item *kit.Item) bool { return m.NameOf(item.Kind, item.Name) == old })
	if isOnlyOne {
		pairs = append(pairs, "`"+old+"`", "`"+name+"`")
	}
	if key == "agent" {
		pairs = append(pairs, `subagent_type: "`+old+`"`, `subagent_type: "`+name+`"`)
		pairs = append(pairs, `subagent_type="`+old+`"`, `subagent_type="`+name+`"`)
	}
	replacer := strings.NewReplacer(pairs...)
	m.respell(replacer.Replace)
	for _, item := range m.Items {
		if item.Doc == nil {
			continue
		}
		if tool == "Skill" {
			item.Doc.Body = content.RenameCalls(item.Doc.Body, old, name)
		}
		inList := func(list string) string {
			names := content.Split(list, ",")
			if at := slices.Index(names, old); at >= 0 {
				names[at] = name
				return strings.Join(names, ", ")
			}
			return list
		}
		item.Doc.RespellField(key, inList)
		item.Doc.RespellInField(clients.Reference().Name, key, inList)
	}
}

// respell passes the kit's texts, and the filters of its hooks, through a function.
func (m *Member) respell(respell func(string) string) {
	for _, item := range m.Items {
		if item.Doc != nil {
			item.Doc.Respell(respell)
		}
	}
	for i, p := range m.Processes {
		if p.Kind != sdk.KindHook {
			continue
		}
		// The manifest shares the list.
		m.Processes[i].Tools = slices.Clone(p.Tools)
		for j, filter := range p.Tools {
			m.Processes[i].Tools[j] = respell(filter)
		}
	}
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
