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
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// serverJSON is a server in the usual form, with the keys that clients have for what kit models.
type serverJSON struct {
	Type     string          `json:"type"`
	Command  list            `json:"command"`
	Args     []text          `json:"args"`
	Env      map[string]text `json:"env"`
	Cwd      string          `json:"cwd"`
	URL      string          `json:"url"`
	HTTPURL  string          `json:"httpUrl"`
	Headers  map[string]text `json:"headers"`
	Disabled bool            `json:"disabled"`
	Enabled  json.RawMessage `json:"enabled"`

	Description string `json:"description"`

	// Tools is a list in some clients, and in others an object with settings for each tool.
	Tools         json.RawMessage `json:"tools"`
	IncludeTools  *list           `json:"includeTools"`
	EnabledTools  *list           `json:"enabled_tools"`
	OnTools       *list           `json:"enabledTools"`
	ExcludeTools  list            `json:"excludeTools"`
	DisabledTools list            `json:"disabled_tools"`
	OffTools      list            `json:"disabledTools"`
}

func (s serverJSON) words() []string {
	words := slices.Clone([]string(s.Command))
	for _, arg := range s.Args {
		words = append(words, string(arg))
	}
	return words
}

func (r *reader) serverFile(file string) {
	if !r.visit("servers", file) {
		return
	}
	top, err := readObject(r.source, file)
	if err != nil {
		r.skip("the MCP servers", file, err)
		return
	}
	keys, listed := serversIn(r.serverDialect(file), file, top)
	schema, _ := textcodec.As[string](top["$schema"])
	r.standard[file] = isStandardSchema(schema)
	switch {
	case listed == nil && !r.project:
		// A file that a manifest names may list its servers at the top, whatever it is called.
		r.servers(file, top.at())
	case listed != nil:
		r.servers(file, listed)
	}
	if r.project {
		r.noteItemsInSettings(file, top)
	}
	// A project's file of settings has much else, which stays where it is.
	if len(keys) != 1 || r.project && !strings.HasSuffix(file, clients.UsualServerFile) {
		return
	}
	for _, key := range keysBesideServers(top, keys[0]) {
		r.skipKey(file, key)
	}
}

// keysBesideServers lists the keys at the top of a file of servers that kit makes nothing of.
func keysBesideServers(top object, serversKey string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(top)), func(key string) bool {
		// An editor asks for the inputs, and kit takes each from a variable where a server uses it.
		return key == serversKey || key == "inputs" || Describes(key)
	})
}

// serverDialect is nil for published content, which has the usual form.
func (r *reader) serverDialect(file string) *profile.MCP {
	if !r.project {
		return nil
	}
	return r.places().serverDialect(file)
}

// noteItemsInSettings names what some clients keep beside their servers, where others have files.
func (r *reader) noteItemsInSettings(file string, top object) {
	for _, key := range []string{"agent", "command", "hooks"} {
		isRead := key == "hooks" && r.places().find(sdk.KindHook, file) != nil
		if top[key] != nil && !isRead && !strings.HasSuffix(file, clients.UsualServerFile) {
			r.skip(fmt.Sprintf("what is under %q", key), file, diag.Errorf("kit reads only the servers in this file"))
		}
	}
}

func (r *reader) servers(file string, value json.RawMessage) {
	servers, err := serversByName(r.serverDialect(file), value)
	if err != nil {
		r.skip("the MCP servers", file, err)
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if strings.HasPrefix(name, "$") || slices.Contains(r.imported, Original{Path: file, Entry: name}) {
			continue
		}
		p := &process{kind: sdk.KindServer, file: file, written: name, settings: map[string]string{}}
		if err := r.server(p, servers[name]); err != nil {
			r.skippedServers = append(r.skippedServers, name)
			r.skip(fmt.Sprintf("MCP server %q", name), file, err)
			continue
		}
		r.addServer(p)
	}
}

// addServer takes a server once, though a project has it in the files of several clients.
// Servers that share only their name are told apart by the client whose file holds them.
func (r *reader) addServer(p *process) {
	namesakes := r.namesakes[p.written]
	for _, other := range namesakes {
		isGenerated := generatorFolder(other.file) != "" && generatorFolder(p.file) == ""
		isSame := slices.Equal(other.attributes, p.attributes)
		if r.inPlace && !isSame {
			r.notef(p.file, differsFromNamesake, "MCP server", p.written, other.file)
		}
		if isGenerated || isSame || r.inPlace {
			other.alsoIn = append(other.alsoIn, p.file)
			maps.Copy(other.settings, p.settings)
			return
		}
	}
	r.namesakes[p.written] = append(namesakes, p)
	r.processes = append(r.processes, p)
	if namesakes == nil {
		p.name = r.claim(sdk.KindServer, cmp.Or(manifest.Slug(p.written), "server"))
		if p.name != p.written {
			r.notef(p.file, "MCP server %q is installed as %q, which every client accepts", p.written, p.name)
		}
		return
	}
	r.renameNamesake(p, namesakes[0])
	// An import leaves both entries in their files, so neither client has the plain name free for the other's.
	if r.importing && len(namesakes) == 1 {
		r.renameNamesake(namesakes[0], p)
	}
}

func (r *reader) renameNamesake(p, other *process) {
	client, _, _ := strings.Cut(p.file, "/")
	if client == referenceServers() {
		client = clients.Reference().Home.Name
	}
	p.name = r.claim(sdk.KindServer, manifest.Slug(p.written+"-"+strings.TrimSuffix(client, ".json")))
	r.notef(p.file, "MCP server %q is installed as %q, since %s has a different server of that name",
		p.written, p.name, other.file)
}

// underRoot returns the path in the kit that a word names by the kit's folder.
func underRoot(word string) (string, bool) {
	for _, root := range rootVariables() {
		if rest, ok := strings.CutPrefix(strings.ReplaceAll(word, "${/}", "/"), braced(root)); ok {
			return path.Clean("./" + rest), true
		}
	}
	return "", false
}

func (r *reader) missingFile(words []string) error {
	for _, word := range words {
		if name, ok := underRoot(word); ok && !strings.Contains(name, "${") && !exists(r.source, name) {
			return diag.Errorf("it needs %s, which is not there", name)
		}
	}
	return nil
}
