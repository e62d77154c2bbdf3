package packaging

import (
	"slices"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file keeps, for the client that an agent was written for, what kit has no word for.

// keepSettings hands what kit does not model to the client that the agent was written for, which may be nil.
func (it *item) keepSettings(client *profile.Profile) error {
	switch {
	case keepsOwnTools(client):
		if it.doc.String("model") == "" {
			if it.doc.Has("model") {
				it.skipf("skipped the list of models: only one editor takes such a list")
			}
			it.doc.Delete("model")
		}
		it.keepFor(client.Name, client.Import.AgentKeys...)
		return nil
	case client != nil && !listsAgentKeys(client):
		return it.keepAllSettings(client)
	}
	// These clients' agents look alike, so any of them may have been meant.
	candidates := clients.All()
	if client != nil && clients.Named(client.Name) == nil {
		candidates = append(candidates, client)
	}
	for _, p := range candidates {
		keys := importOf(p).AgentKeys
		if client != nil && p.Name == client.Name {
			lists := it.listsThatWouldShrink(client)
			if err := it.checkSettings(client, lists); err != nil {
				return err
			}
			keys = slices.Concat(keys, lists)
		}
		if !keepsOwnTools(p) {
			it.keepFor(p.Name, keys...)
		}
	}
	if client != nil {
		it.renameKeys(client.Agents)
	}
	return nil
}

// keepAllSettings refuses an agent with a key that its client could not be given again, since that may be a limit.
func (it *item) keepAllSettings(client *profile.Profile) error {
	doc, b := it.doc, client.Agents
	modelled := slices.Concat([]string{"name", "description", "model", "tools"}, deniedKeys(), turnsKeys(),
		[]string{b.ToolsKey, b.DeniedKey, b.TurnsKey})
	if b.HarmlessTool != "" && slices.Equal(toolList(doc, b.ToolsKey), []string{b.HarmlessTool}) {
		doc.SetList(b.ToolsKey, nil)
	}
	var own []string
	for _, f := range doc.Fields {
		isImplied := hasField(doc, b.Header, f.Key) || hasField(doc, b.ReadOnly, f.Key)
		if doc.Has(f.Key) && !isImplied && !slices.Contains(modelled, f.Key) {
			own = append(own, f.Key)
		}
	}
	kept := slices.Concat(own, it.listsThatWouldShrink(client))
	if err := it.checkSettings(client, kept); err != nil {
		return err
	}
	if kept != nil {
		it.notef("only %s gets the agent's %s as written", client.ShortName, wording.Some(kept, len(kept)))
	}
	if doc.Has("model") && b.Models == nil && takesSetting(b.Folder, doc.Field("model")) {
		kept = append(kept, "model")
	}
	doc.Nest(client.Name, kept)
	for _, key := range own {
		if key != client.Name {
			doc.Delete(key)
		}
	}
	it.renameKeys(b)
	return nil
}

func (it *item) checkSettings(client *profile.Profile, keys []string) error {
	for _, key := range keys {
		if !takesSetting(client.Agents.Folder, it.doc.Field(key)) {
			return it.cannotHave(key)
		}
	}
	return nil
}

// takesSetting reports whether an adapter would write a field back into a file of this folder.
func takesSetting(folder profile.Folder, f *content.Field) bool {
	return !profile.RunsOrApproves(f.Key, f.JSON()) && (folder.Settings == nil || folder.Settings.Get(f.Key) != nil)
}

// listsThatWouldShrink returns the keys of those lists that name a tool for which kit has no word.
func (it *item) listsThatWouldShrink(client *profile.Profile) (keys []string) {
	if client.Name == clients.Reference().Name {
		return nil
	}
	isLost := func(name string) bool {
		// Where agents look alike, people use kit's names too.
		isKits := listsAgentKeys(client) && clients.Reference().Tools.Claude(agents.Parse(name).Tool) != nil
		return name != "*" && !isKits && !comesBack(client, name)
	}
	b := client.Agents
	for _, key := range []string{b.ToolsKey, b.DeniedKey} {
		if slices.ContainsFunc(toolList(it.doc, key), isLost) {
			keys = append(keys, key)
		}
	}
	// A list of allowed tools that is given as written would let the denied ones back in.
	if keys == nil || !it.doc.Has(b.ToolsKey) {
		return keys
	}
	keys = []string{b.ToolsKey}
	for _, key := range append(deniedKeys(), b.DeniedKey) {
		if it.doc.Has(key) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
