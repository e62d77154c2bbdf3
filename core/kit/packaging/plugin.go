package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

func (r *reader) plugin() error {
	var own manifestJSON
	file := pluginManifest(r.source)
	if file != "" {
		if err := r.readFile(file, &own); err != nil {
			return err
		}
	}
	entry, more, err := r.readEntry()
	if err != nil {
		return err
	}
	description := cmp.Or(own.Description, entry.Description)
	r.identify(cmp.Or(entry.Name, own.Name), string(cmp.Or(own.Version, entry.Version)), description)
	r.prefix = cmp.Or(own.Name, entry.Name, r.id)
	r.manifestFile, r.manifestKeys, r.client = file, own.moreKeys(), clientOfManifest(file, own)
	r.readMore(EntryFile, more)
	r.readMore(file, own.moreJSON)

	// Entries that share the top of a marketplace differ only in their lists of skills, so such a list is a filter.
	if len(entry.Skills) > 0 && !entry.Adds {
		own.Skills = nil
	} else {
		r.findUsualSkills(len(own.Skills)+len(entry.Skills) > 0)
	}
	for _, c := range r.componentsOf(file, own.components) {
		r.findListed(file, c)
	}
	r.findListed(EntryFile, entry.components)
	// A list of commands, agents or rules replaces the usual folder.
	if !own.listsCommands() && !entry.listsCommands() {
		r.findInUsualFolder(sdk.KindCommand)
		r.dropExtensionCommands()
	}
	if len(own.Agents)+len(entry.Agents) == 0 {
		r.findInUsualFolder(sdk.KindAgent)
	}
	if len(own.Rules)+len(entry.Rules) == 0 {
		r.findRules()
	}
	r.findProcesses()
	r.findInNamespaces()
	r.findPluginPermissions()
	return nil
}

// noteAddedItems tells of the kinds of item that the plugin has, and its own client would not load.
// Their authors have people copy them by hand, or mean them for other clients.
func (r *reader) noteAddedItems() {
	if r.client == nil {
		return
	}
	for _, kind := range r.client.Plugin.Ignores {
		isAdded := func(it *item) bool { return string(it.kind) == kind && !it.context }
		if first := slices.IndexFunc(r.items, isAdded); first >= 0 {
			const message = "these %[1]ss are installed, though %[2]s loads none from a plugin; " +
				"--exclude '%[1]s.*' leaves them out"
			top, _, _ := strings.Cut(r.items[first].file, "/")
			r.notef(top, message, kind, r.client.Client)
		}
	}
}

// dropExtensionCommands takes out the commands in TOML that a plugin has for the same item in an extension.
func (r *reader) dropExtensionCommands() {
	others := slices.DeleteFunc(slices.Clone(r.items), (*item).isTOML)
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		isTwin := func(other *item) bool { return other.kind != sdk.KindAgent && other.written == it.written }
		if !it.isTOML() {
			return false
		}
		if slices.ContainsFunc(others, isTwin) {
			r.claimFile(it.file)
			return true
		}
		r.notef(it.file, "this command is installed, though only %s would load it", extensionClient().Client)
		return false
	})
}

// clientOfManifest returns the client that a plugin was written for, or nil if it was for all.
func clientOfManifest(file string, m manifestJSON) *profile.Profile {
	for _, client := range clients.All() {
		if client.Plugin != nil && client.Plugin.Manifest == file {
			return client
		}
	}
	switch {
	case file == "":
		return clients.Reference()
	case m.followsStandard():
		return nil
	}
	return clients.Named(clients.PlainPluginClient)
}

// findInNamespaces takes what a plugin of the Agent Plugins standard keeps for single clients.
func (r *reader) findInNamespaces() {
	for _, name := range clients.PluginOrder() {
		client := clients.Named(name)
		folder := client.Plugin.Namespace
		if folder == "" {
			continue
		}
		published := len(r.items)
		for _, kind := range []sdk.Kind{sdk.KindCommand, sdk.KindAgent, sdk.KindRule} {
			r.findFiles(kind, path.Join(folder, manifest.KindOf(kind).Folder))
		}
		// A plugin for several clients has each item once for each of them.
		r.items = append(r.items[:published], slices.DeleteFunc(r.items[published:], func(it *item) bool {
			isTwin := func(other *item) bool { return other.kind == it.kind && other.written == it.written }
			r.claimFile(it.file)
			return slices.ContainsFunc(r.items[:published], isTwin)
		})...)
		r.hooksOfNamespace(client, path.Join(folder, usualHooks))
	}
}

// hooksOfNamespace reads a file of hooks for one client, unless the plugin has hooks already.
func (r *reader) hooksOfNamespace(client *profile.Profile, file string) {
	if slices.ContainsFunc(r.processes, isHook) {
		r.passOverHooks(file)
	} else {
		r.pluginHookFile(client, file)
	}
}

func (r *reader) findListed(file string, c components) {
	each := func(listed []string, find func(string)) {
		for _, written := range listed {
			places := locateAll(r.source, written)
			if places == nil {
				r.skip(written, file, diag.Errorf("the plugin has no such file or folder"))
			}
			for _, place := range places {
				find(place)
			}
		}
	}
	each(c.Skills, func(place string) { r.findListedSkills(file, place) })
	each(c.commandPaths(), func(place string) { r.findFiles(sdk.KindCommand, place) })
	r.findNamedCommands(file, c.namedCommands())
	each(c.Agents, func(place string) { r.findFiles(sdk.KindAgent, place) })
	each(c.Rules, func(place string) { r.findFiles(sdk.KindRule, place) })

	hookFiles, inlineHooks := pathsAndObjects(c.Hooks)
	for _, hooks := range inlineHooks {
		r.pluginHooks(cmp.Or(c.client, r.client), file, hooks)
	}
	if c.client != nil {
		each(hookFiles, func(place string) { r.hooksOfNamespace(c.client, place) })
	} else {
		each(hookFiles, func(place string) { r.pluginHookFile(r.client, place) })
	}
	serverFiles, inlineServers := pathsAndObjects(c.Servers)
	for _, servers := range inlineServers {
		r.servers(file, servers)
	}
	each(serverFiles, r.serverFile)

	if c.LanguageServers != nil {
		r.skip("the language servers", file, diag.Errorf(noSuchKind))
	}
	if c.OutputStyles != nil {
		r.skip("the output styles", file, diag.Errorf(noSuchKind))
	}
	if len(c.Extensions) > 0 && c.Extensions[0] == '[' {
		r.skip("the client extensions", file, diag.Errorf(noSuchKind))
	}
}

// findNamedCommands takes the commands of a manifest that describes each under its name.
func (r *reader) findNamedCommands(file string, listed json.RawMessage) {
	var commands map[string]struct {
		Source, Content, Description, Model string
		ArgumentHint                        string `json:"argumentHint"`
		AllowedTools                        list   `json:"allowedTools"`
	}
	if listed == nil {
		return
	}
	if err := r.decode(file, "commands", listed, &commands); err != nil {
		r.skip("the commands", file, diag.Errorf("they are listed neither by path nor by name"))
		return
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		c := commands[name]
		place := locate(r.source, c.Source)
		if c.Content != "" {
			place = manifest.DefaultPath(sdk.KindCommand, manifest.Slug(name))
			r.inline = append(r.inline, tree.NewFile(place, []byte(c.Content), false))
			r.source = r.source.With(r.inline...)
		}
		if !r.hasFile(place) {
			r.skip(fmt.Sprintf("command %q", name), file, diag.Errorf("the plugin has no file %q", c.Source))
			continue
		}
		r.items = append(r.items, &item{kind: sdk.KindCommand, file: place, written: name, given: [][2]string{
			{"description", c.Description}, {profile.ArgumentHint, c.ArgumentHint}, {"model", c.Model},
			{profile.AllowedTools, strings.Join(c.AllowedTools, ", ")},
		}})
	}
}

// readMore takes what only some clients' manifests have.
func (r *reader) readMore(file string, m moreJSON) {
	r.readOptions(file, m)
	r.readDependencies(file, m.Dependencies)
	if m.Apps != nil {
		r.skip("the apps", file, diag.Errorf("they are connectors of one vendor's accounts"))
		apps, _ := pathsAndObjects(m.Apps)
		for _, written := range apps {
			r.claimFile(locate(r.source, written))
		}
	}
	if len(m.ExcludeTools) > 0 {
		b := &profile.Permissions{Dialect: excludedTools}
		at := &permissionPlace{Permissions: b, path: file, client: extensionClient()}
		r.permissionPlaces = append(r.permissionPlaces, at)
	}
	for _, written := range m.Context {
		if place, _ := inside(written); !r.hasFile(place) {
			r.skip(written, file, diag.Errorf("the extension has no such file"))
		} else {
			r.items = append(r.items, &item{kind: sdk.KindRule, file: place, written: r.id + "-context", context: true})
		}
	}
}

func (r *reader) extension() error {
	var m manifestJSON
	file := extensionManifest()
	if err := r.readFile(file, &m); err != nil {
		return err
	}
	r.identify(m.Name, string(m.Version), m.Description)
	r.prefix = cmp.Or(m.Name, r.id)
	r.manifestFile, r.manifestKeys, r.client = file, m.moreKeys(), extensionClient()
	r.findUsual()
	if usual := r.client.Instructions.Own; len(m.Context) == 0 && r.hasFile(usual) {
		m.Context = list{usual}
	}
	r.readMore(file, m.moreJSON)
	r.pluginHookFile(r.client, usualHooks)
	r.findPluginPermissions()
	for _, c := range r.componentsOf(file, m.components) {
		r.findListed(file, c)
	}
	return nil
}
