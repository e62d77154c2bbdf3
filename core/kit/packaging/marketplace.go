package packaging

import (
	"cmp"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/wording"
)

// EntryFile is added to a plugin that came from a marketplace. It keeps what the
// marketplace said of the plugin, so the installed copy reads as the source did.
const EntryFile = ".kit-plugin.json"

const entryFormat = 1

// Entry is the content of [EntryFile].
type Entry struct {
	Format int `json:"format"`
	pluginJSON
	// Adds means that the entry's skills add to those of the plugin, where they would otherwise replace them.
	Adds bool `json:"adds,omitempty"`
	// More holds the entry's other keys, but for those that only describe the plugin.
	More object `json:"more,omitempty"`
}

// readEntry returns what a marketplace has said of the plugin, which may be nothing.
func (r *reader) readEntry() (entry Entry, more moreJSON, err error) {
	if !r.hasFile(EntryFile) {
		return entry, more, nil
	}
	err = r.readFile(EntryFile, &entry)
	// A newer format is reported first, since it explains why the file does not decode.
	err = cmp.Or(version.CheckFormat(r.source.Show(EntryFile), entry.Format, entryFormat), err)
	if err != nil {
		return entry, more, err
	}
	if err := r.decode(EntryFile, "", textcodec.PlainJSON(entry.More), &more); err != nil {
		r.skip("some keys of the plugin's entry", EntryFile, diag.Errorf("they do not have the form that kit knows"))
	}
	return entry, more, nil
}

// Marketplace is a list of plugins.
type Marketplace struct {
	Plugins  []Plugin          `json:"plugins"`
	Renames  map[string]string `json:"renames"`
	Metadata struct {
		PluginRoot string `json:"pluginRoot"`
	} `json:"metadata"`

	files *tree.Tree
	file  string
}

// UnknownKeys warns of the keys that kit does not know at the top of the marketplace, and in the place of one plugin.
// The entry's other keys go with the plugin, whose reader reports them.
func (m *Marketplace) UnknownKeys(plugin *Plugin) (warnings diag.List) {
	var known struct {
		Name, Description, Plugins, Renames, Metadata json.RawMessage
		// These say how a client updates the plugins that it has installed itself.
		AllowCrossMarketplaceDependenciesOn, ForceRemoveDeletedPlugins json.RawMessage
	}
	var data json.RawMessage
	_ = readJSON(m.files, m.file, &data) // It has been read before.
	for _, key := range append(unknownKeys("", data, reflect.TypeOf(known)), plugin.Source.unknown...) {
		warnings.Add(unknownKey(m.files.Show(m.file), key))
	}
	return warnings
}

// Plugin is one entry of a marketplace.
type Plugin struct {
	pluginJSON
	Source Place `json:"source"`
	// These say how a client offers the plugin, and whether it needs a manifest of its own.
	Strict, Policy json.RawMessage
	// more holds the keys that kit knows only in a manifest, or not at all.
	more object
	// keywords holds its category and its tags.
	keywords []string
}

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Plugin) UnmarshalJSON(data []byte) error {
	type plain Plugin
	var members object
	err := cmp.Or(json.Unmarshal(data, (*plain)(p)), json.Unmarshal(data, &members))
	// The hash of an installed copy covers its entry, in which one path has always been a list of one.
	if paths := p.commandPaths(); paths != nil {
		p.Commands = textcodec.PlainJSON(paths)
	} else {
		p.Commands = p.namedCommands()
	}
	p.more, p.keywords = otherKeys[plain](members), keywordsOf(members)
	return err
}

// Summary returns the start of the plugin's description.
func (p *Plugin) Summary() string {
	return wording.Shorten(strings.Join(strings.Fields(p.Description), " "))
}

// ListsItems reports whether the entry, and not the plugin's folder alone, says what the plugin holds.
func (p *Plugin) ListsItems() bool {
	return p.listsCommands() || len(p.Skills)+len(p.Agents)+len(p.Rules)+len(p.Hooks)+len(p.Servers) > 0
}

// Place is where a plugin is: a folder of the marketplace, or of the git repository or the archive at URL.
type Place struct {
	Kind   string `json:"source"`
	URL    string `json:"url"`
	Repo   string `json:"repo"`
	Path   string `json:"path"`
	Ref    string `json:"ref"`
	Commit string `json:"sha"`
	Sum    string `json:"sha256"`

	unknown []string
}

// ArchiveSource is the kind of a place whose URL is that of a zip file.
const ArchiveSource = "archive"

// IsPackage reports whether only another program can fetch the plugin.
func (p Place) IsPackage() bool {
	return slices.Contains([]string{"command", "npm", "pip"}, p.Kind)
}

// UnmarshalJSON takes a bare path as well as an object.
func (p *Place) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Path)
	}
	type plain Place
	err := json.Unmarshal(data, (*plain)(p))
	p.unknown = unknownKeys("source", data, reflect.TypeFor[plain]())
	p.URL = cmp.Or(p.URL, p.Repo)
	// An address that starts with a dot is a folder of the marketplace.
	if strings.HasPrefix(p.URL, ".") {
		p.Path = path.Join(p.URL, p.Path)
		p.URL = ""
	}
	return err
}

// ReadMarketplace returns the marketplace of a tree, or nil if it has none or is a kit.
func ReadMarketplace(files *tree.Tree) (*Marketplace, error) {
	const plainMarketplace = "marketplace.json"
	places := ofPlugins(func(p *profile.Plugin) string { return p.Marketplace })
	file := firstFile(files, append(places, clients.OtherPluginFolder+"/"+plainMarketplace, plainMarketplace)...)
	if file == "" || firstFile(files, manifest.FileName, EntryFile) != "" || isFlowKit(files) {
		return nil, nil
	}
	m := &Marketplace{files: files, file: file}
	err := readJSON(files, file, m)
	if file == plainMarketplace && err != nil {
		return nil, nil //nolint:nilerr // Other programs have files of this name too.
	}
	if err != nil || len(m.Plugins) == 0 {
		return nil, err
	}
	// A plugin often lists itself, and nothing else, so that its own tool can install it.
	only := &m.Plugins[0]
	if len(m.Plugins) == 1 && only.Source.URL == "" && !only.ListsItems() && pluginManifest(files) != "" {
		if dir, _ := m.Folder(only); dir == "." {
			return nil, nil
		}
	}
	return m, nil
}

// NamesOf lists all entries that offer the same items of the same folder as one of them, that one too.
func (m *Marketplace) NamesOf(plugin *Plugin) (names []string) {
	placeOf := func(p *Plugin) [4]string {
		return [4]string{p.Source.URL, path.Clean(p.Source.Path), p.Source.Ref, p.Source.Commit}
	}
	// Entries of a kind that kit cannot fetch have no place, and are not alike for that.
	if plugin.Source.URL+plugin.Source.Path == "" {
		return []string{plugin.Name}
	}
	place := placeOf(plugin)
	for i := range m.Plugins {
		other := &m.Plugins[i]
		if placeOf(other) == place && reflect.DeepEqual(other.components, plugin.components) {
			names = append(names, other.Name)
		}
	}
	return names
}

// Names lists the plugins.
func (m *Marketplace) Names() []string {
	names := make([]string, len(m.Plugins))
	for i, p := range m.Plugins {
		names[i] = p.Name
	}
	return names
}

// Plugin returns the entry of that name, which may be a former one.
func (m *Marketplace) Plugin(name string) (*Plugin, error) {
	for _, wanted := range []string{name, m.Renames[name]} {
		if i := slices.Index(m.Names(), wanted); i >= 0 {
			return &m.Plugins[i], nil
		}
	}
	return nil, diag.Errorf("the marketplace has no plugin %q", name).In(m.files.Show(m.file)).
		WithFix("Leave out --plugin to see the list.").Suggest(name, m.Names())
}

// PluginWithID returns the name of the plugin that is installed under a kit's id, or "". m may be nil.
func (m *Marketplace) PluginWithID(id string) string {
	if m == nil {
		return ""
	}
	for _, p := range m.Plugins {
		if ID(p.Name) == id {
			return p.Name
		}
	}
	return ""
}

// Folder returns the folder of a plugin that lies in the marketplace itself.
func (m *Marketplace) Folder(p *Plugin) (string, error) {
	at := m.files.Show(m.file)
	if p.Source.Path == "" || p.Source.IsPackage() {
		return "", diag.Errorf("kit cannot fetch plugin %q: its source is of the kind %q", p.Name, p.Source.Kind).
			In(at).
			WithFix("Install it from a folder or a git repository.")
	}
	for _, written := range []string{path.Join(m.Metadata.PluginRoot, p.Source.Path), p.Source.Path} {
		if dir, ok := inside(written); ok && len(m.files.Under(dir)) > 0 {
			return dir, nil
		}
	}
	const message = "plugin %q is said to be in %s, which is no folder of the marketplace"
	return "", diag.Errorf(message, p.Name, p.Source.Path).In(at).WithFix("Correct its source.")
}

// Cut returns a plugin's files, given the repository that it is in and its folder there.
// isTop says that this folder is the top of the marketplace.
func (p *Plugin) Cut(repository *tree.Tree, dir string, isTop bool) (*tree.Tree, error) {
	entry := Entry{Format: entryFormat, pluginJSON: p.pluginJSON, Adds: len(p.Skills) > 0 && !isTop, More: p.more}
	return p.cut(repository, dir, entry)
}

// CutAsFirstPinned is [Plugin.Cut] for a lock whose hash covers an entry without its further keys.
func (p *Plugin) CutAsFirstPinned(repository *tree.Tree, dir string) (*tree.Tree, error) {
	return p.cut(repository, dir, Entry{Format: entryFormat, pluginJSON: p.pluginJSON})
}

func (p *Plugin) cut(repository *tree.Tree, dir string, entry Entry) (*tree.Tree, error) {
	files := repository.Sub(dir)
	if files.File(manifest.FileName) != nil {
		return files, nil
	}
	var own pluginJSON
	if file := pluginManifest(files); file != "" {
		if err := readJSON(files, file, &own); err != nil {
			return nil, err
		}
	}
	// Some plugins list items that lie at the top of their repository.
	var added []*tree.File
	for _, c := range append(own.all(), p.components) {
		for _, written := range slices.Concat(c.Skills, c.commandPaths(), c.Agents, c.Rules) {
			if place := locate(repository, written); place != "" && locate(files, written) == "" {
				added = append(added, repository.Under(place)...)
				if repository.File(place) != nil {
					added = append(added, repository.File(place))
				}
			}
		}
	}
	text, err := digest.IndentedJSON(entry)
	added = append(added, tree.NewFile(EntryFile, append(text, '\n'), false))
	if !entry.Adds {
		files = p.withoutOtherSkills(files)
	}
	return files.With(added...), err
}

// withoutOtherSkills keeps the skills of other entries, which may have other licences, out of the copy.
func (p *Plugin) withoutOtherSkills(files *tree.Tree) *tree.Tree {
	if len(p.Skills) == 0 {
		return files
	}
	others := map[*tree.File]bool{}
	for _, folder := range skillFolders(files, "skills") {
		listed := slices.ContainsFunc(p.Skills, func(written string) bool {
			place, _ := inside(written)
			return paths.Within(folder, place) || paths.Within(place, folder)
		})
		for _, f := range files.Under(folder) {
			others[f] = !listed
		}
	}
	return files.Without(func(f *tree.File) bool { return others[f] })
}
