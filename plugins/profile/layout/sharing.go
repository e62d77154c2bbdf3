package layout

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

// This file gives each client that has no file of instructions in a folder the one that is there.
// That is settled before the kits' rules are placed, so that those hide none of it.

// rootRule names the rule, and the block, that brings in or copies the root's instructions.
const rootRule = "project-instructions"

// sharer decides how the clients get a project's instructions.
type sharer struct {
	*Clients
	// facts is as given, and also has the files that the sharing makes.
	facts map[string]sdk.Fact
	// sources holds the file to share for each folder that has one.
	sources map[string]string
	ways    map[*profile.Profile][]sdk.Sharing
}

// Share adds the project's instructions to the layout. nested lists the subfolders that have some. The facts must
// answer [Clients.SharingQueries] too. It returns the facts with the files that the sharing makes.
func (c *Clients) Share(facts map[string]sdk.Fact, nested []string) map[string]sdk.Fact {
	s := &sharer{
		Clients: c, facts: maps.Clone(facts), sources: map[string]string{}, ways: map[*profile.Profile][]sdk.Sharing{},
	}
	s.findSource(".", clients.SharedInstructions())
	for _, folder := range nested {
		s.findSource(folder, clients.NestedInstructions())
	}
	if s.sources["."] != "" {
		s.shareRoot()
	}
	for _, folder := range nested {
		for _, client := range c.all {
			if s.sources[folder] != "" && client.Instructions != nil && !s.hasNested(client, folder) {
				s.shareNested(client, folder)
			}
		}
	}
	c.sharing, c.rootSource = s.ways, s.sources["."]
	return s.facts
}

// SharingQueries lists the files that [Clients.Share] depends on. It needs the text of each.
func (c *Clients) SharingQueries(nested []string) []string {
	names := clients.NestedInstructions()
	for _, client := range c.all {
		if client.Instructions != nil {
			names = append(names, client.Instructions.Nested...)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	files := clients.SharedInstructions()
	for _, folder := range nested {
		for _, name := range names {
			files = append(files, path.Join(folder, name))
		}
	}
	return files
}

func (s *sharer) exists(file string) bool { return s.facts[file].Exists && !s.facts[file].Folder }

// findSource takes the first file that has something to say. One that only brings in another has not.
func (s *sharer) findSource(folder string, names []string) {
	for _, name := range names {
		file := path.Join(folder, name)
		text := userfile.AsClientsRead(s.facts[file].Text)
		imports := userfile.Imports(file, text)
		isPointer := len(strings.Fields(text)) == 1 && len(imports) == 1 && s.exists(imports[0]) && imports[0] != file
		if s.exists(file) && strings.TrimSpace(text) != "" && !isPointer {
			s.sources[folder] = file
			return
		}
	}
}

// give notes one way for a client.
func (s *sharer) give(client *profile.Profile, folder string, way sdk.Way, at string) {
	source := s.sources[folder]
	text := strings.ReplaceAll(userfile.AsClientsRead(s.facts[source].Text), "\r\n", "\n")
	sharing := sdk.Sharing{Source: source, Folder: folder, Way: way, Path: at, Text: text}
	if importsFiles(strings.TrimPrefix(source, folder+"/")) {
		isNoPage := func(name string) bool { return path.Ext(name) != ".md" }
		sharing.Imports = slices.DeleteFunc(userfile.Imports(source, text), isNoPage)
	}
	switch way {
	case sdk.ByCopyBlock:
		for _, other := range s.all {
			if s.reads(other, at) {
				sharing.Triggers = append(sharing.Triggers, other.Instructions.Escape...)
			}
		}
		s.facts[at] = sdk.Fact{Exists: true, Text: text}
	case sdk.ByImportBlock:
		s.facts[at] = sdk.Fact{Exists: true}
	}
	s.ways[client] = append(s.ways[client], sharing)
}

// importsFiles reports whether the client that has a file of this name for its own reads "@path" there.
func importsFiles(name string) bool {
	return name != profile.AgentsFile && slices.ContainsFunc(clients.All(), func(p *profile.Profile) bool {
		return p.Instructions != nil && p.Instructions.Imports && slices.Contains(p.Instructions.Reads, name)
	})
}

// reads reports whether a client would read a file at the root, if that were the only one.
func (s *sharer) reads(client *profile.Profile, file string) bool {
	b := client.Instructions
	return b != nil && slices.Contains(slices.Concat(b.All(), b.AlsoSees), file)
}

// setting returns the names in one of a client's settings, and whether another can be added.
func (s *sharer) setting(setting *profile.Config) (names []string, canAdd bool) {
	if setting == nil {
		return nil, false
	}
	return userfile.Names(s.facts[setting.File].Text, *setting)
}

// named lists the files that a client's settings name already.
func (s *sharer) named(client *profile.Profile) []string {
	listed, _ := s.setting(client.Instructions.List)
	fallbacks, _ := s.setting(client.Instructions.FallbackList)
	names := slices.Concat(listed, fallbacks)
	for i, name := range names {
		names[i] = path.Clean(name)
	}
	return names
}

func (s *sharer) hasRoot(client *profile.Profile) bool {
	b := client.Instructions
	return slices.ContainsFunc(slices.Concat(b.All(), b.AlsoSees, s.named(client)), s.exists)
}

func (s *sharer) shareRoot() {
	lacking := slices.DeleteFunc(slices.Clone(s.all), func(client *profile.Profile) bool {
		return client.Instructions == nil || s.hasRoot(client)
	})
	// A copy in the file that most clients read comes first, since it serves others too.
	for _, client := range lacking {
		if way, at := s.rootWay(client); at == profile.AgentsFile && way == sdk.ByCopyBlock {
			s.give(client, ".", way, at)
			break
		}
	}
	for _, client := range lacking {
		if s.hasRoot(client) {
			continue
		}
		way, at := s.rootWay(client)
		s.give(client, ".", way, at)
		if way == sdk.ByCopyBlock && !s.reads(client, at) {
			s.give(client, ".", sdk.ByFallbackList, at)
		}
	}
}

func (s *sharer) rootWay(client *profile.Profile) (sdk.Way, string) {
	b, source := client.Instructions, s.sources["."]
	_, hasFallbacks := s.setting(b.FallbackList)
	switch {
	case s.canList(client, source):
		return sdk.ByList, source
	// A client with only a fallback reads one file. If rules must join the text, that cannot be the user's.
	case hasFallbacks && !strings.Contains(source, "/") && !s.holdsOriginalRules():
		return sdk.ByFallbackList, source
	case client.ImportsByRule(false):
		return sdk.ByImportRule, path.Join(client.Rules.Dir, rootRule+client.Rules.Suffix)
	}
	// A file is private if kit shares no file of that name, so that no other client takes it for its own.
	isPrivate := func(name string) bool { return !slices.Contains(clients.NestedInstructions(), name) }
	own := slices.IndexFunc(b.All(), func(name string) bool {
		isOwn := name == b.Own || client.Owns(name) || slices.Contains(client.Markers, name)
		return isOwn && isPrivate(name) && !s.facts[name].Folder
	})
	switch {
	case own >= 0 && b.Imports:
		return sdk.ByImportBlock, b.All()[own]
	case client.Rules != nil:
		return sdk.ByCopyRule, rootRule
	case own >= 0:
		return sdk.ByCopyBlock, b.All()[own]
	case b.Imports && b.Own != profile.AgentsFile:
		return sdk.ByImportBlock, b.Own
	}
	if at := slices.IndexFunc(b.IfNamed, isPrivate); at >= 0 && hasFallbacks && s.copyWouldRepeat() {
		return sdk.ByCopyBlock, b.IfNamed[at]
	}
	return sdk.ByCopyBlock, cmp.Or(b.Own, profile.AgentsFile)
}

// copyWouldRepeat reports whether a copy in AGENTS.md would give some client the text a second time.
func (s *sharer) copyWouldRepeat() bool {
	return slices.ContainsFunc(s.all, func(client *profile.Profile) bool {
		return s.reads(client, s.sources["."]) && slices.Contains(client.Instructions.Reads, profile.AgentsFile)
	})
}

// canList reports whether a client's setting can name a file. Where a name holds in every folder, it must not
// give the client a second file in any of them.
func (s *sharer) canList(client *profile.Profile, name string) bool {
	_, canAdd := s.setting(client.Instructions.List)
	if !canAdd || !client.Instructions.ListsNames {
		return canAdd
	}
	for folder, source := range s.sources {
		file := path.Join(folder, name)
		hasOwn := folder == "." && s.hasRoot(client) || folder != "." && s.hasNested(client, folder)
		if s.exists(file) && (file != source || hasOwn) {
			return false
		}
	}
	return true
}

// hasNested reports whether a client reads some file of a subfolder by itself.
func (s *sharer) hasNested(client *profile.Profile, folder string) bool {
	b := client.Instructions
	names := b.Nested
	if b.ListsNames || b.FallbackList != nil {
		names = slices.Concat(names, s.named(client))
	}
	hidden := []string{}
	if head := slices.IndexFunc(b.ReadsFirst, s.exists); head >= 0 && b.NestedFollowsRoot {
		hidden = slices.DeleteFunc(slices.Clone(b.ReadsFirst[head+1:]), func(name string) bool {
			return slices.Contains(b.Reads, name)
		})
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return s.exists(path.Join(folder, name)) && !slices.Contains(hidden, name)
	})
}

func (s *sharer) shareNested(client *profile.Profile, folder string) {
	b, name := client.Instructions, path.Base(s.sources[folder])
	switch {
	case b.ListsNames && s.canList(client, name):
		s.give(client, folder, sdk.ByList, name)
	case client.ImportsByRule(true):
		s.give(client, folder, sdk.ByImportRule, path.Join(folder, client.Rules.Dir, rootRule+client.Rules.Suffix))
	case client.NestedImporter() != "":
		s.give(client, folder, sdk.ByImportBlock, path.Join(folder, client.NestedImporter()))
	case client.AttachesRules():
		s.give(client, folder, sdk.ByCopyRule, rootRule+"-"+strings.ReplaceAll(folder, "/", "--"))
	case client.NeedsNestedFromHook():
		s.give(client, folder, sdk.ByHook, "")
		// The setting serves the client when it is started in that folder.
		if _, hasFallbacks := s.setting(b.FallbackList); hasFallbacks && !s.wouldHideAtRoot(client, name) {
			s.give(client, folder, sdk.ByFallbackList, name)
		}
	default:
		s.give(client, folder, sdk.NoWay, "")
	}
}

// wouldHideAtRoot reports whether a further fallback, which holds in every folder, could take the place of the one
// that the client is given at the root.
func (s *sharer) wouldHideAtRoot(client *profile.Profile, name string) bool {
	return s.exists(name) && slices.ContainsFunc(s.ways[client], func(other sdk.Sharing) bool {
		return other.Folder == "." && other.Way == sdk.ByFallbackList && other.Path != name
	})
}

// pointedAt lists the files at the root that the sharing has made a client read, and those that it reads for want
// of any other.
func (c *Clients) pointedAt(client *profile.Profile) (named, fallbacks []string) {
	for _, sharing := range c.sharing[client] {
		switch {
		case sharing.Folder != ".":
		case sharing.Way == sdk.ByFallbackList:
			fallbacks = append(fallbacks, sharing.Path)
		case sharing.Way == sdk.ByList || sharing.Way == sdk.ByImportRule || sharing.Way == sdk.ByImportBlock:
			named = append(named, sharing.Source)
		}
	}
	return named, fallbacks
}

// isMadeBySharing reports whether a file is there only because kit puts the project's instructions into it.
func (c *Clients) isMadeBySharing(file string) bool {
	for _, ways := range c.sharing {
		for _, sharing := range ways {
			if sharing.Path == file && (sharing.Way == sdk.ByCopyBlock || sharing.Way == sdk.ByImportBlock) {
				return true
			}
		}
	}
	return false
}
