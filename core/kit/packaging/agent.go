package packaging

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
)

func toolList(doc *content.Document, key string) []string { return doc.List(key, ", \n") }

// checkLists refuses an item whose limits cannot be read, since without them it would get more than its author gave.
func (it *item) checkLists() error {
	for _, key := range []string{"tools", "allowed-tools", "paths"} {
		if f := it.doc.Field(key); f != nil && f.IsMap() {
			return diag.Errorf("%s is not a list", key).At(it.doc.At(key))
		}
	}
	return nil
}

// keepFor hands fields that only one client knows to that client's adapter.
func (it *item) keepFor(adapter string, keys ...string) {
	if !it.doc.Has(adapter) {
		it.doc.Nest(adapter, keys)
	}
}

// listsAgentKeys reports whether a client's profile says which of an agent's keys are worth keeping.
func listsAgentKeys(client *profile.Profile) bool { return importOf(client).AgentKeys != nil }

// keepsOwnTools reports whether a client always gets an agent's list of tools as it was written.
func keepsOwnTools(client *profile.Profile) bool {
	return slices.Contains(importOf(client).AgentKeys, "tools")
}

func deniedKeys() []string { return []string{"disallowedTools", "disallowed-tools"} }

func turnsKeys() []string { return []string{"max_turns", "maxTurns", "max-turns"} }

func (r *reader) convertAgent(it *item) error {
	doc, client := it.doc, r.writtenFor(it)
	if len(doc.Fields) == 0 {
		return diag.Errorf("it has no frontmatter")
	}
	name := doc.String("name")
	it.aliases = []string{it.written, name}
	if folder := path.Dir(it.written); folder != "." && name != "" {
		it.aliases = append(it.aliases, folder+"/"+name)
	}
	if name != "" && !keepsOwnTools(client) && manifest.Slug(name) == strings.ReplaceAll(name, "_", "-") {
		it.written = name
	}
	if client != nil && client.Agents == nil {
		client = nil
	}
	if client != nil && client.Name != clients.Reference().Name {
		for _, key := range append(deniedKeys(), client.Agents.ToolsKey, client.Agents.DeniedKey) {
			if doc.Has(key) && doc.Field(key).IsMap() {
				return it.cannotHave(key)
			}
		}
	}
	if err := it.keepSettings(client); err != nil {
		return err
	}
	it.convertTools(client)
	for _, key := range turnsKeys() {
		if turns, _ := strconv.Atoi(doc.String(key)); doc.Has(key) && turns < 1 {
			doc.Delete(key)
			it.skipf("its limit on turns is left out: it is no whole number above zero")
		} else if turns > 0 && key == "max_turns" {
			doc.Set("max-turns", doc.String(key))
		}
	}
	for _, key := range []string{"hooks", "mcp-servers", "mcpServers", "permissionMode"} {
		// A mode that only narrows is kept, but for a plugin's agent, whose own client ignores it.
		isKept := doc.Has(key) && !profile.RunsOrApproves(key, doc.Field(key).JSON()) && r.prefix == ""
		switch {
		case !doc.Has(key):
		case r.importing:
			// An import replaces the original, so leaving the setting out would lose it.
			return it.cannotHave(key)
		case !isKept:
			doc.Delete(key)
			it.skipf("the agent's %s setting is left out: it would run or approve things that kit cannot show you", key)
		}
	}
	return it.describe()
}

func (it *item) cannotHave(key string) error {
	return diag.Errorf("a kit's agent cannot have %s, so this one stays where it is", key).At(it.doc.At(key)).
		WithFix("To have it in the kit, remove that setting and import again.")
}

// renameKeys gives an agent's limits the keys that kit has for them.
func (it *item) renameKeys(b *profile.Agents) {
	doc := it.doc
	for _, pair := range [][2]string{{b.ToolsKey, "tools"}, {b.DeniedKey, "disallowedTools"}} {
		if own, kits := pair[0], pair[1]; own != kits && doc.Has(own) {
			doc.SetList(kits, toolList(doc, own))
			doc.Delete(own)
		}
	}
	if doc.Has(b.TurnsKey) && !slices.Contains(turnsKeys(), b.TurnsKey) {
		doc.Set("max-turns", doc.String(b.TurnsKey))
		doc.Delete(b.TurnsKey)
	}
}

// convertTools puts kit's names in the place of those of a client, which may be nil.
func (it *item) convertTools(client *profile.Profile) {
	if client != nil && client.Name != clients.Reference().Name && !keepsOwnTools(client) {
		for _, key := range deniedKeys() {
			it.convertList(client, key)
		}
	}
	if slices.Contains(toolList(it.doc, "tools"), "*") {
		it.doc.Delete("tools")
		return
	}
	it.convertList(client, "tools")
	isReadOnly := it.doc.Bool("readonly") || client != nil && hasFields(it.doc, client.Agents.ReadOnly)
	if isReadOnly && !it.doc.Has("tools") {
		it.doc.SetList("tools", []string{"Read", "Glob", "Grep"})
	}
}

func (it *item) convertList(client *profile.Profile, key string) {
	written := toolList(it.doc, key)
	var tools []string
	for _, name := range written {
		for _, tool := range kitTools(client, name) {
			// Editors have hundreds of tools of their own.
			if keepsOwnTools(client) && !isPortableTool(tool) {
				const message = "some of the agent's tools exist only in %s, so in other clients it has fewer"
				it.notef(message, client.ShortName)
			} else if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	if !slices.Equal(tools, written) {
		it.doc.SetList(key, tools)
	}
}
