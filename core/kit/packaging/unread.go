package packaging

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file makes sure that no component of published content goes unnoticed. It runs after the reader of a layout,
// and reports whatever lies where some client looks for components, and has not been claimed.

// claimFile notes that a file or a folder has been read, or has been reported.
func (r *reader) claimFile(name string) { r.claimed[name] = true }

func (r *reader) isClaimed(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if r.claimed[name] {
			return true
		}
	}
	return false
}

// skipUnclaimed reports a file or a folder of the source, unless it is missing or has been claimed.
func (r *reader) skipUnclaimed(name, why string) {
	if exists(r.source, name) && !r.isClaimed(name) {
		r.claimFile(name)
		r.leaveOut(diag.Warnf("skipped: %s", why).In(r.source.Show(name)))
	}
}

const (
	noSuchKind = "kit has no such kind of item"
	notListed  = "the manifest lists what the plugin publishes, and not this"
)

// accountForFiles reports the components that the reader has not taken.
func (r *reader) accountForFiles() {
	for _, it := range r.items {
		r.claimFile(it.place())
	}
	for purposeAndFile := range r.visited {
		_, file, _ := strings.Cut(purposeAndFile, ":")
		r.claimFile(file)
	}
	r.accountForOtherManifests()
	if r.claimed["."] && r.prefix == "" {
		return // The source is one skill, with all that lies beside it.
	}
	r.accountForSkills()
	for _, kind := range []sdk.Kind{sdk.KindCommand, sdk.KindAgent, sdk.KindRule} {
		r.accountForFolder(kind, manifest.KindOf(kind).Folder)
	}
	r.accountForProcesses()
	if r.prefix == "" {
		for _, folder := range []string{rulesyncFolder, rulerFolder} {
			r.skipUnclaimed(folder, "the source publishes other items; name this folder to install these")
		}
		return
	}
	if policies := extensionClient().Plugin.Components[0]; r.hasFile(extensionManifest()) {
		r.skipUnclaimed(policies, "these rules are for "+extensionManifest()+", and kit reads another manifest")
	}
	for _, client := range clients.All() {
		if client.Plugin == nil {
			continue
		}
		for _, name := range client.Plugin.Components {
			// A repository often has folders of these names for its own ends.
			if client == r.client || IsData(name) {
				r.skipUnclaimed(name, noSuchKind)
			}
		}
	}
	for _, f := range r.source.Files {
		if top, _, isNested := strings.Cut(f.Path, "/"); isNested && isNamespace(top) && !isAside(f.Path) {
			r.skipUnclaimed(f.Path, "it is for one client, and kit cannot make an item of it")
		}
	}
}

// isNamespace reports whether a folder is named by a reversed domain, as a client's folder in a plugin is.
func isNamespace(folder string) bool {
	top, rest, _ := strings.Cut(folder, ".")
	return rest != "" && slices.Contains([]string{"ai", "app", "com", "dev", "io", "net", "org", "sh"}, top)
}

// accountForSkills passes over a skill that has the name of one that is taken, since that is a copy or a translation.
func (r *reader) accountForSkills() {
	taken := map[string]bool{}
	for _, it := range r.items {
		if it.kind == sdk.KindSkill {
			taken[it.written] = true
		}
	}
	usual := manifest.KindOf(sdk.KindSkill).Folder
	market, _ := ReadMarketplace(r.source) // Its reader reports a fault.
	hasOtherPlugins := market != nil || r.hasFile(EntryFile)
	for _, folder := range r.skillFoldersBelowTop() {
		top, _, _ := strings.Cut(folder, "/")
		isOffered := top == usual || mayOfferSkills(top) && !hasOtherPlugins
		switch {
		case taken[path.Base(folder)] || !isOffered:
		case slices.Contains(r.deepSkills, folder):
			r.skipUnclaimed(folder,
				"it lies too deep for "+r.client.Client+" to find it; name its own folder to install it")
		case r.prefix != "":
			r.skipUnclaimed(folder, notListed)
		default:
			r.skipUnclaimed(folder, "this skill lies outside the folder "+usual+"; name its own folder to install it")
		}
	}
	if r.hasFile(skillFile) && !r.claimed["."] {
		r.skipUnclaimed(skillFile, notListed)
	}
	for _, f := range r.source.Under(usual) {
		isLoose := path.Dir(f.Path) == usual && path.Ext(f.Path) == ".md" && !isAside(f.Path)
		if isLoose && startsWithHeader(r.source, f.Path) {
			r.skipUnclaimed(f.Path, "a skill is a folder with a "+skillFile)
		}
	}
}

// accountForFolder passes over scripts and other files that items use, which only data can be mistaken for.
func (r *reader) accountForFolder(kind sdk.Kind, folder string) {
	for _, f := range r.source.Under(folder) {
		switch {
		case isAside(f.Path) || f.Path == profile.SkillMetadata:
		case isReadable(kind, f.Path):
			r.skipUnclaimed(f.Path, notListed)
		case IsData(f.Path) || kindBySuffix(f.Path) != "":
			r.skipUnclaimed(f.Path, "kit cannot make an item of this")
		}
	}
}

func (r *reader) accountForProcesses() {
	for _, file := range clients.PluginServerFiles() {
		if r.hasFile(file) && !r.hasOnlyKnownServers(file) {
			r.skipUnclaimed(file, "the servers are taken from another file, which lacks some of these")
		}
	}
	hookFiles := []string{"hooks.json"}
	for _, f := range r.source.Under("hooks") {
		if path.Ext(f.Path) == ".json" && strings.Contains(path.Base(f.Path), "hook") {
			hookFiles = append(hookFiles, f.Path)
		}
	}
	for _, file := range hookFiles {
		r.passOverHooks(file)
	}
}

// passOverHooks reports a file of hooks that is not read. Beside hooks that are, it is their form for another client,
// unless it has further events.
func (r *reader) passOverHooks(file string) {
	if !slices.ContainsFunc(r.processes, isHook) {
		r.skipUnclaimed(file, notListed)
	} else if r.hasFile(file) && !r.isClaimed(file) {
		r.claimFile(file)
		top, _ := readObject(r.source, file) // What cannot be read has no further events.
		events, _ := textcodec.As[object](top.at("hooks"))
		r.passOverEvents(file, events)
	}
}

func (r *reader) passOverEvents(file string, events object) {
	const why = "every client gets the hooks of the plugin's main file"
	var further []string
	for _, name := range slices.Sorted(maps.Keys(events)) {
		entries, _ := textcodec.As[[]json.RawMessage](events[name])
		site, _ := siteOf(hookClients(nil, events), name, entries)
		isServed := func(p *process) bool { return isHook(p) && p.event == site.event.As }
		if len(entries) > 0 && !slices.ContainsFunc(r.processes, isServed) {
			further = append(further, name)
		}
	}
	if further == nil {
		r.notef(file, "not read: "+why)
	} else {
		r.skip("the "+strings.Join(further, ", ")+" hooks", file, diag.Errorf(why+", which has none of those"))
	}
}

func (r *reader) hasOnlyKnownServers(file string) bool {
	top, err := readObject(r.source, file)
	_, listed := serversIn(nil, file, top)
	return err == nil && r.knowsServers(listed)
}

func (r *reader) knowsServers(listed json.RawMessage) bool {
	servers, err := serversByName(nil, listed)
	for name := range servers {
		if r.namesakes[name] == nil && !slices.Contains(r.skippedServers, name) && !strings.HasPrefix(name, "$") {
			return false
		}
	}
	return err == nil
}

// accountForOtherManifests reports what the manifests for other clients have, and the one that was read lacks.
func (r *reader) accountForOtherManifests() {
	for _, file := range append(pluginManifests(), extensionManifest()) {
		if r.manifestFile == "" || !r.hasFile(file) || file == r.manifestFile {
			continue
		}
		why := "only " + file + " has it, and kit reads " + r.manifestFile
		var other manifestJSON
		if err := r.readFile(file, &other); err != nil {
			r.skip("this manifest", file, err)
			continue
		}
		for _, c := range r.componentsOf(file, other.components) {
			r.accountForListed(file, c, why)
		}
		for _, key := range other.moreKeys() {
			if !slices.Contains(r.manifestKeys, key) {
				r.skip("the key "+strconv.Quote(key), file, diag.Errorf("kit reads %s", r.manifestFile))
			}
		}
	}
}

func (r *reader) accountForListed(file string, c components, why string) {
	for _, written := range slices.Concat(c.Skills, c.commandPaths(), c.Agents, c.Rules) {
		for _, place := range locateAll(r.source, written) {
			// A client's own copy of the items has their names.
			isNew := func(f *tree.File) bool {
				return (path.Ext(f.Path) == ".md" || kindBySuffix(f.Path) != "") && !r.isClaimed(f.Path) &&
					!isAside(f.Path) && !r.hasItemLike(f.Path)
			}
			isUnread := func(f *tree.File) bool { return isSkillFile(f.Path) && !r.isClaimed(f.Path) }
			switch files := filesAt(r.source, place); {
			case place == ".":
			case slices.ContainsFunc(files, isNew):
				r.skipUnclaimed(place, why)
			case slices.ContainsFunc(files, isUnread):
				r.notef(place, "not read: every client gets the version of these skills that %s has", r.manifestFile)
			}
		}
	}
	hookFiles, inlineHooks := pathsAndObjects(c.Hooks)
	for _, written := range hookFiles {
		r.passOverHooks(locate(r.source, written))
	}
	if slices.ContainsFunc(inlineHooks, func(hooks json.RawMessage) bool { return !isEmpty(hooks) }) {
		r.notef(file, "its hooks are not read: every client gets those of %s", r.manifestFile)
	}
	serverFiles, inlineServers := pathsAndObjects(c.Servers)
	for _, written := range serverFiles {
		if place := locate(r.source, written); r.hasFile(place) && !r.hasOnlyKnownServers(place) {
			r.skipUnclaimed(place, why)
		}
	}
	if slices.ContainsFunc(inlineServers, func(servers json.RawMessage) bool { return !r.knowsServers(servers) }) {
		r.skip("some MCP servers", file, diag.Errorf("kit reads %s, which lacks them", r.manifestFile))
	}
}

// hasItemLike reports whether a file has the name of an item that is taken, or lies in a folder that has.
func (r *reader) hasItemLike(file string) bool {
	names := strings.Split(strings.TrimSuffix(file, suffix(file)), "/")
	return slices.ContainsFunc(r.items, func(it *item) bool { return slices.Contains(names, path.Base(it.written)) })
}

// filesAt returns the file of a name, or those in the folder of that name.
func filesAt(files *tree.Tree, name string) []*tree.File {
	if f := files.File(name); f != nil {
		return []*tree.File{f}
	}
	return files.Under(name)
}
