package packaging

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// Places knows where a project keeps content for some clients.
type Places struct {
	// all is in the order of reading.
	all         []*place
	permissions []*permissionPlace
	// folders holds the client for each client's folder. It is nil for the folder that many clients read.
	folders  map[string]*profile.Profile
	profiles []*profile.Profile
}

// place is a folder or a file that holds one kind of item.
type place struct {
	kind sdk.Kind
	path string
	// suffix ends the name of an item's file, if the profile gives one.
	suffix string
	// client is nil for a place that is no single client's.
	client *profile.Profile
	// guessed means that the profile does not name the place, which is just called as most clients call theirs.
	guessed bool
	rank    int
}

// PlacesOf returns the places of some clients. Of two that name one place, the built-in one has it.
func PlacesOf(profiles []*profile.Profile) *Places {
	var builtIn, others []*profile.Profile
	for _, p := range slices.SortedFunc(slices.Values(profiles), profile.ByPriority) {
		switch {
		case paths.Within(p.Folder, workspace.StateDir):
			// All that lies there is kit's own output.
		case clients.Named(p.Name) != nil:
			builtIn = append(builtIn, p.In(sdk.ScopeProject))
		default:
			others = append(others, p.In(sdk.ScopeProject))
		}
	}
	ps := &Places{folders: map[string]*profile.Profile{profile.SharedFolder: nil}, profiles: profiles}
	ps.add(nil, sdk.KindSkill, profile.SharedSkills)
	ps.add(nil, sdk.KindServer, clients.OtherServerFiles()...)
	ps.addGenerators()
	for _, group := range [][]*profile.Profile{builtIn, others} {
		for _, step := range []func(*profile.Profile){ps.addOwn, ps.addUsual, ps.addAlsoRead, ps.addPermissions} {
			for _, p := range group {
				step(p)
			}
		}
	}
	slices.SortStableFunc(ps.all, func(a, b *place) int { return a.rank - b.rank })
	return ps
}

// BuiltInPlaces are all that installing knows, so that a kit reads the same in every workspace.
func BuiltInPlaces() *Places { return builtInPlaces() }

var builtInPlaces = sync.OnceValue(func() *Places { return PlacesOf(clients.All()) })

// add takes places that are written as in a [profile.Import], unless they are known already.
func (ps *Places) add(client *profile.Profile, kind sdk.Kind, written ...string) {
	for _, text := range written {
		name, suffix := profile.SplitPlace(text)
		ps.put(&place{kind: kind, path: name, suffix: suffix, client: client})
	}
}

func (ps *Places) put(at *place) {
	if at.path != "" && ps.find(at.kind, at.path) == nil {
		at.rank = rankOf(at.path)
		if generatorFolder(at.path) != "" {
			at.rank = -1 // What a tool generates from is read before what it has generated.
		}
		ps.all = append(ps.all, at)
	}
}

func (ps *Places) find(kind sdk.Kind, name string) *place {
	for _, at := range ps.all {
		if at.path == name && at.kind == kind {
			return at
		}
	}
	return nil
}

func rankOf(name string) int {
	order := clients.ImportOrder()
	for rank, first := range slices.Backward(order) {
		if paths.Within(name, first) {
			return rank
		}
	}
	return len(order)
}

// isEstablished reports whether a path lies in one of the places that [clients.ImportOrder] lists.
func isEstablished(name string) bool { return rankOf(name) < len(clients.ImportOrder()) }

func (ps *Places) addOwn(p *profile.Profile) {
	addFolder := func(kind sdk.Kind, folder profile.Folder) {
		if folder.Form == profile.Skill {
			ps.add(p, sdk.KindSkill, folder.Dir)
		} else {
			ps.put(&place{kind: kind, path: folder.Dir, suffix: folder.Suffix, client: p})
		}
	}
	if p.Skills != nil {
		ps.add(p, sdk.KindSkill, slices.DeleteFunc(p.Skills.All(), func(dir string) bool { return !p.Owns(dir) })...)
	}
	if p.Agents != nil {
		addFolder(sdk.KindAgent, p.Agents.Folder)
	}
	if p.Commands != nil {
		addFolder(sdk.KindCommand, p.Commands.Folder)
	}
	if p.Rules != nil {
		addFolder(sdk.KindRule, p.Rules.Folder)
	}
	ps.add(p, sdk.KindServer, p.ServerFiles()...)
	more := importOf(p)
	ps.add(p, sdk.KindSkill, more.Skills...)
	ps.add(p, sdk.KindAgent, more.Agents...)
	ps.add(p, sdk.KindCommand, more.Commands...)
	ps.add(p, sdk.KindRule, more.Rules...)
	ps.add(p, sdk.KindServer, more.Servers...)
	ps.add(p, sdk.KindHook, more.Hooks...)
	if p.Hooks != nil && p.Hooks.Fallback != nil {
		ps.add(p, sdk.KindHook, p.Hooks.Fallback.File)
	}
	switch {
	case p.Hooks == nil:
	case IsData(p.Hooks.File) || !strings.Contains(p.Hooks.File, "/"):
		ps.add(p, sdk.KindHook, p.Hooks.File)
	default:
		// kit's script lies among the user's own.
		ps.add(p, sdk.KindHook, path.Dir(p.Hooks.File))
	}
}

func (ps *Places) addUsual(p *profile.Profile) {
	if _, known := ps.folders[p.Folder]; !known {
		ps.folders[p.Folder] = p
	}
	for _, kind := range []sdk.Kind{sdk.KindSkill, sdk.KindAgent, sdk.KindCommand, sdk.KindRule} {
		dir := p.Folder + "/" + manifest.KindOf(kind).Folder
		if !slices.ContainsFunc(ps.all, func(at *place) bool { return at.path == dir }) {
			ps.put(&place{kind: kind, path: dir, client: ps.folders[p.Folder], guessed: true})
		}
	}
}

// addAlsoRead takes the folders of skills that lie outside the client's folder, and in no other client's.
func (ps *Places) addAlsoRead(p *profile.Profile) {
	if p.Skills != nil {
		ps.add(p, sdk.KindSkill, p.Skills.All()...)
	}
}

// importOf returns a client's import block, which is empty if it has none.
func importOf(p *profile.Profile) profile.Import {
	if p == nil || p.Import == nil {
		return profile.Import{}
	}
	return *p.Import
}

// IsData reports whether a file's name says that it holds JSON, TOML or YAML.
func IsData(file string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, path.Ext(file))
}

func (at *place) holdsItems() bool { return at.kind != sdk.KindServer && at.kind != sdk.KindHook }

// needsSuffix is true for a folder whose name is too common to take every file in it.
func (at *place) needsSuffix() bool {
	return isDouble(at.suffix) && path.Base(at.path) != manifest.KindOf(at.kind).Folder
}

// reads reports whether the name of a file in the place is that of an item.
func (at *place) reads(file string) bool {
	switch {
	case at.kind == sdk.KindSkill || file == at.path:
		return true
	case at.needsSuffix():
		return kindBySuffix(file) != "" || strings.HasSuffix(file, at.suffix)
	}
	return !isAside(file) && (isReadable(at.kind, file) || at.suffix != "" && strings.HasSuffix(file, at.suffix))
}

// itemPlace returns the innermost place of items that a path is in, or nil.
func (ps *Places) itemPlace(name string) (found *place) {
	for _, at := range ps.all {
		if at.holdsItems() && paths.Within(name, at.path) && (found == nil || len(at.path) > len(found.path)) {
			found = at
		}
	}
	return found
}

// ReaderOf reports whether a path is where a project keeps an item, and names the adapter
// of the client that reads it. There is no name for the folder that many clients read.
func (ps *Places) ReaderOf(file string) (adapter string, ok bool) {
	if paths.Confined(file) != nil {
		return "", false
	}
	top, rest, _ := strings.Cut(file, "/")
	folder, _, _ := strings.Cut(rest, "/")
	client, isFolder := ps.folders[top]
	// In these folders, items refer to the files beside them, whatever those are.
	ok = isFolder && isEstablished(top) && IsUsualFolder(folder)
	if at := ps.itemPlace(file); at != nil {
		client = at.client
		ok = ok || at.reads(file)
	}
	if client == nil {
		return "", ok
	}
	return client.Name, ok
}

// AllReadersOf names the adapter of [Places.ReaderOf], and those whose clients read the file as instructions.
func (ps *Places) AllReadersOf(file string) []string {
	owner, _ := ps.ReaderOf(file)
	adapters := []string{owner}
	for _, p := range ps.profiles {
		if p.Instructions != nil && slices.Contains(p.Instructions.All(), file) {
			adapters = append(adapters, p.Name)
		}
	}
	return adapters
}

// IsUsualFolder reports whether many tools keep items in a folder of this name.
func IsUsualFolder(name string) bool {
	usual := []string{"skills", "agents", "commands", "rules", "instructions", "prompts", "chatmodes"}
	return slices.Contains(usual, name)
}

// ServerFiles lists the files in which a project keeps servers that kit reads.
func (ps *Places) ServerFiles() (files []string) {
	for _, at := range ps.all {
		if at.kind == sdk.KindServer {
			files = append(files, at.path)
		}
	}
	return files
}

// clientOf returns the client whose servers or hooks are in a file, or nil.
func (ps *Places) clientOf(kind sdk.Kind, file string) *profile.Profile {
	return cmp.Or(ps.find(kind, file), &place{}).client
}

// MattersToImport reports whether a path is one by which [IsPublished] judges,
// or one in which a project keeps its content.
func (ps *Places) MattersToImport(name string) bool {
	isRelated := func(other string) bool { return paths.Within(name, other) || paths.Within(other, name) }
	if slices.ContainsFunc(ps.all, func(at *place) bool { return isRelated(at.path) }) ||
		slices.ContainsFunc(ps.permissions, func(at *permissionPlace) bool { return isRelated(at.path) }) {
		return true
	}
	top, rest, _ := strings.Cut(name, "/")
	folder, _, _ := strings.Cut(rest, "/")
	if generatorFolder(name) != "" {
		return true
	}
	if _, isFolder := ps.folders[top]; isFolder {
		isSettings := rest == folder && path.Ext(rest) == ".json"
		if isSettings || folder == "hooks" || isEstablished(top) && IsUsualFolder(folder) {
			return true
		}
	}
	return slices.ContainsFunc(clientManifests(), isRelated) ||
		slices.Contains([]string{"skills", skillFile, manifest.FileName, flowKitManifest, apmManifest, apmFolder}, top)
}

// IsPassedOver reports whether a path, which does not matter to an import, may be content in a client's folder.
func (ps *Places) IsPassedOver(name string) bool {
	dir, base := path.Dir(name), path.Base(name)
	if dir == clients.MixedFolder || isAside(name) || base == "node_modules" || IsInstructions(name) {
		return false
	}
	return slices.ContainsFunc(ps.all, func(at *place) bool {
		return at.client != nil && dir[0] == '.' && strings.HasPrefix(at.path, dir+"/") && !strings.Contains(dir, "/")
	})
}
