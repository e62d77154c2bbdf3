package packaging

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// plainManifest is the manifest of a plugin that is for no client in particular.
const plainManifest = "plugin.json"

// pluginManifests lists the places of a plugin's manifest, in the order in which they are tried.
func pluginManifests() []string {
	return append(ofPlugins(manifestOf), plainManifest, clients.OtherPluginFolder+"/"+plainManifest)
}

// pluginManifest returns the first manifest that a plugin has, or "".
func pluginManifest(files *tree.Tree) string { return firstFile(files, pluginManifests()...) }

// PluginName returns the name in a plugin's manifest, or "".
func PluginName(files *tree.Tree) string {
	var m struct{ Name string }
	if file := pluginManifest(files); file != "" {
		_ = readJSON(files, file, &m) // The plugin's reader reports a fault.
	}
	return m.Name
}

// components are the parts that a plugin's manifest, or its entry in a marketplace, lists.
type components struct {
	Skills list `json:"skills,omitempty"`
	// Commands is a path, a list of paths, or an object with each command under its name.
	Commands json.RawMessage `json:"commands,omitempty"`
	Agents   list            `json:"agents,omitempty"`
	Rules    list            `json:"rules,omitempty"`
	// Hooks and Servers are each a path, the configuration itself, or a list of either.
	Hooks   json.RawMessage `json:"hooks,omitempty"`
	Servers json.RawMessage `json:"mcpServers,omitempty"`

	LanguageServers json.RawMessage `json:"lspServers,omitempty"`
	OutputStyles    json.RawMessage `json:"outputStyles,omitempty"`
	// Extensions is an object with more components under each vendor's key.
	// Within those components it is a list, which names programs for that vendor's client.
	Extensions json.RawMessage `json:"extensions,omitempty"`

	// client is the one that these components are for, if they stand under its key.
	client *profile.Profile
}

// pluginJSON is what every manifest and every entry of a marketplace may have.
type pluginJSON struct {
	Name        string `json:"name"`
	Version     text   `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	components
}

// manifestJSON is the manifest of a plugin or an extension, for any client.
type manifestJSON struct {
	pluginJSON
	moreJSON
	Schema string `json:"$schema"`
}

// moreJSON is what only some clients' manifests have.
type moreJSON struct {
	Dependencies []dependencyJSON `json:"dependencies"`
	// Each client has a key of its own for the values that a person sets.
	UserConfig map[string]optionJSON `json:"userConfig"`
	Variables  *variablesJSON        `json:"variables"`
	Settings   json.RawMessage       `json:"settings"`

	Context      list            `json:"contextFileName"`
	ExcludeTools list            `json:"excludeTools"`
	Apps         json.RawMessage `json:"apps"`
	// Whoever installs a plugin with kit has chosen it, so kit needs nothing of this key.
	DefaultEnabled json.RawMessage `json:"defaultEnabled"`
}

// moreKeys lists the keys of [moreJSON] that are set.
func (m moreJSON) moreKeys() (keys []string) {
	for field, value := range reflect.ValueOf(m).Fields() {
		if !value.IsZero() {
			keys = append(keys, field.Tag.Get("json"))
		}
	}
	return keys
}

// followsStandard reports whether the manifest is one of the Agent Plugins standard.
func (m manifestJSON) followsStandard() bool { return isStandardSchema(m.Schema) }

func isStandardSchema(address string) bool { return strings.Contains(address, "agent-plugins.org/") }

// commandPaths returns the commands that are listed by their paths.
func (c components) commandPaths() []string {
	paths, _ := pathsAndObjects(c.Commands)
	return paths
}

// namedCommands returns the object that describes each command under its name, or nil.
func (c components) namedCommands() json.RawMessage {
	if bytes.HasPrefix(c.Commands, []byte("{")) {
		return c.Commands
	}
	return nil
}

func (c components) listsCommands() bool { return c.commandPaths() != nil || c.namedCommands() != nil }

// pathsAndObjects splits a value that is a path, an object, or a list of either.
func pathsAndObjects(value json.RawMessage) (paths []string, objects []json.RawMessage) {
	elements, isList := textcodec.As[[]json.RawMessage](value)
	if len(value) > 0 && !isList {
		elements = []json.RawMessage{value}
	}
	for _, element := range elements {
		if name, isText := textcodec.As[string](element); !isText {
			objects = append(objects, element)
		} else if name != "" {
			paths = append(paths, name)
		}
	}
	return paths, objects
}

// all returns the lists, with those under vendors' keys.
func (c components) all() []components {
	var vendors map[string]components
	_ = json.Unmarshal(c.Extensions, &vendors) // a vendor's key may hold anything
	all := []components{c}
	for _, vendor := range slices.Sorted(maps.Keys(vendors)) {
		listed := vendors[vendor]
		listed.client = clientOfNamespace(vendor)
		all = append(all, listed)
	}
	return all
}

// componentsOf is [components.all] for a file of the source. It reports what else the vendors' keys hold.
func (r *reader) componentsOf(file string, c components) []components {
	var vendors map[string]components
	err := r.decode(file, "extensions", c.Extensions, &vendors)
	if err != nil && bytes.HasPrefix(c.Extensions, []byte("{")) {
		r.skip(`some of the key "extensions"`, file, diag.Errorf("it does not have the form that kit knows"))
	}
	return c.all()
}

// locate returns the file or folder that a manifest means, or "". Some list x.md for x.agent.md.
func locate(files *tree.Tree, written string) string {
	place, ok := inside(written)
	if !ok {
		return ""
	}
	if exists(files, place) {
		return place
	}
	for _, at := range tellingPlaces() {
		if name := strings.TrimSuffix(place, ".md") + at.suffix; at.kind == sdk.KindAgent && files.File(name) != nil {
			return name
		}
	}
	return ""
}

// locateAll is [locate] for a path that may be a glob.
func locateAll(files *tree.Tree, written string) (places []string) {
	if place := locate(files, written); place != "" {
		return []string{place}
	}
	glob, ok := inside(written)
	if !ok || !strings.ContainsAny(glob, "*?[{") {
		return nil
	}
	for _, f := range files.Files {
		// A glob may match a folder, as "skills/*" does.
		for name := f.Path; name != "."; name = path.Dir(name) {
			if matched, _ := doublestar.Match(glob, name); matched && !isAside(name) {
				places = append(places, name)
				break
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}
