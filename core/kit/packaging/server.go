package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

type serverJSON struct {
	Type         string          `json:"type"`
	Command      list            `json:"command"`
	Args         []text          `json:"args"`
	Env          map[string]text `json:"env"`
	Cwd          string          `json:"cwd"`
	URL          string          `json:"url"`
	HTTPURL      string          `json:"httpUrl"`
	Headers      map[string]text `json:"headers"`
	Disabled     bool            `json:"disabled"`
	OAuth        json.RawMessage `json:"oauth"`
	IncludeTools list            `json:"includeTools"`
	ExcludeTools list            `json:"excludeTools"`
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
	if _, listed := serversIn(file, top); listed != nil {
		r.servers(file, listed)
	}
}

func readObject(files *tree.Tree, name string) (top map[string]json.RawMessage, err error) {
	err = readJSON(files, name, &top)
	return top, err
}

// serversIn returns the servers of a file, and the key that they are under. Some files list them at the top.
func serversIn(file string, top map[string]json.RawMessage) (key string, servers json.RawMessage) {
	for _, key := range []string{"mcpServers", "servers"} {
		if top[key] != nil {
			return key, top[key]
		}
	}
	if strings.HasSuffix(file, "mcp.json") {
		servers, _ = json.Marshal(top) // It holds JSON that was just read.
	}
	return "", servers
}

// HasServer reports whether a client's file lists a server of that name.
func HasServer(file string, data []byte, name string) bool {
	top, _ := readObject(tree.New(".", tree.NewFile(file, data, false)), file) // A damaged file lists nothing.
	_, listed := serversIn(file, top)
	var servers map[string]json.RawMessage
	return json.Unmarshal(listed, &servers) == nil && servers[name] != nil
}

func (r *reader) servers(file string, value json.RawMessage) {
	var servers map[string]json.RawMessage
	if json.Unmarshal(value, &servers) != nil {
		r.skip("the MCP servers", file, diag.Errorf("they are not listed by name"))
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if strings.HasPrefix(name, "$") || slices.Contains(r.imported, Original{Path: file, Entry: name}) {
			continue
		}
		p := &process{kind: sdk.KindServer, file: file, written: name}
		if err := r.server(p, name, servers[name]); err != nil {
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
		if slices.Equal(other.attributes, p.attributes) {
			other.alsoIn = append(other.alsoIn, p.file)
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
	if client == ".mcp.json" {
		client = "claude"
	}
	p.name = r.claim(sdk.KindServer, manifest.Slug(p.written+"-"+strings.TrimSuffix(client, ".json")))
	r.notef(p.file, "MCP server %q is installed as %q, since %s has a different server of that name",
		p.written, p.name, other.file)
}

func (r *reader) server(p *process, name string, value json.RawMessage) error {
	if r.project {
		// An import has taken the secrets out already. A project that is installed from git
		// may still hold some, which must not reach this workspace's clients.
		scrubbed, replaced, err := r.scrubber.Server(name, value, false)
		if err != nil {
			return err
		}
		value = scrubbed
		r.notes.Add(replacementNotes(r.source.Show(p.file), name, replaced)...)
	}
	var s serverJSON
	if json.Unmarshal(value, &s) != nil || strings.Contains(string(value), `\u0000`) {
		return diag.Errorf("its settings are not those of a server")
	}
	url := cmp.Or(s.HTTPURL, s.URL)
	switch {
	case s.Disabled:
		return diag.Errorf("it is disabled")
	case len(s.Command) > 0 && strings.TrimSpace(s.Command[0]) != "":
		words := r.commandLine(p, s)
		if err := r.missingFile(words); err != nil {
			return err
		}
		p.set("command", r.expressions(words))
		r.setValues(p, "env", s.Env)
	case strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "${"):
		p.set("url", r.expression(url))
		// In Gemini CLI's files, a url without a type is the older transport.
		untypedInGemini := s.Type == "" && s.HTTPURL == "" && strings.Contains(p.file, "gemini")
		if s.Type == "sse" || untypedInGemini && strings.HasSuffix(url, "/sse") {
			p.set("transport", quote("sse"))
		}
		r.setValues(p, "headers", s.Headers)
	default:
		return diag.Errorf("it has neither a command nor an HTTP address")
	}
	if s.OAuth != nil {
		r.notef(p.file, "the OAuth settings of MCP server %q are left out: set them in your client", name)
	}
	if len(s.IncludeTools)+len(s.ExcludeTools) > 0 {
		r.notef(p.file, "all tools of MCP server %q are offered: kit cannot limit them", name)
	}
	return nil
}

// commandLine gives full paths to the files that a server finds by its working folder, which no client lets kit set.
func (r *reader) commandLine(p *process, s serverJSON) []string {
	words := slices.Clone([]string(s.Command))
	for _, arg := range s.Args {
		words = append(words, string(arg))
	}
	dir, inKit := underRoot(s.Cwd)
	if s.Cwd != "" && !inKit && s.Cwd != "." {
		r.notef(p.file, "MCP server %q is not started in %s: its client picks the folder", p.written, s.Cwd)
	}
	for i, word := range words {
		place := path.Join(dir, word)
		relativeToKit := inKit || s.Cwd == "." || strings.HasPrefix(word, "./")
		if !r.project && relativeToKit && r.hasFile(place) {
			words[i] = "${CLAUDE_PLUGIN_ROOT}/" + place
		}
	}
	return words
}

// underRoot returns the path in the kit that a word names by the kit's folder.
func underRoot(word string) (string, bool) {
	for _, root := range []string{"${CLAUDE_PLUGIN_ROOT}", "${PLUGIN_ROOT}", "${extensionPath}"} {
		if rest, ok := strings.CutPrefix(strings.ReplaceAll(word, "${/}", "/"), root); ok {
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

func (r *reader) setValues(p *process, attribute string, values map[string]text) {
	if len(values) == 0 {
		return
	}
	var object strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := string(values[key])
		// Only in env does a whole value of the form $NAME refer to a variable.
		if attribute == "env" && bareReference().MatchString(value) {
			value = "${" + value[1:] + "}"
		}
		fmt.Fprintf(&object, "    %s = %s\n", quote(key), r.expression(value))
	}
	p.set(attribute, "{\n"+object.String()+"  }")
}

var (
	// reference matches ${NAME} and ${NAME:-DEFAULT}.
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([\w:./-]+?)(?::-([^}]*))?\}`) })
	// bareReference matches a text that is just $NAME.
	bareReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$[A-Z_]\w*$`) })
)

func (r *reader) expressions(words []string) string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = r.expression(word)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

// expression turns text with references, in any client's syntax, into an HCL string.
func (r *reader) expression(value string) string {
	var out strings.Builder
	done := 0
	for _, span := range reference().FindAllStringSubmatchIndex(value, -1) {
		name := value[span[2]:span[3]]
		fallback := ""
		if span[4] >= 0 {
			fallback = value[span[4]:span[5]]
		}
		out.WriteString(escapeDollars(value[done:span[0]]))
		out.WriteString(r.interpolation(name, fallback))
		done = span[1]
	}
	return `"` + out.String() + escape(value[done:]) + `"`
}

// escapeDollars is escape for text before an interpolation, where a plain "$" would turn "${" into the literal "$${".
func escapeDollars(text string) string {
	escaped := escape(strings.ReplaceAll(text, "$", "\x00"))
	return strings.ReplaceAll(escaped, `\u0000`, `\u0024`)
}

func (r *reader) interpolation(name, fallback string) string {
	switch name {
	case "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath":
		return "${kit.root}"
	case "CLAUDE_PROJECT_DIR", "workspaceFolder", "workspacePath":
		return "."
	case "/", "pathSeparator":
		return "/"
	case "userHome":
		name = "HOME"
	}
	name = strings.TrimPrefix(name, "env:")
	if strings.ContainsAny(name, ":./-") || name == "" || name[0] <= '9' {
		name = secret.VariableName(name[1+strings.IndexAny(name, ":."):])
	}
	// No syntax for a default works in every client, so it becomes a setting of the kit.
	if fallback != "" {
		r.variables[name] = fallback
		return "${var." + name + "}"
	}
	return `${env("` + name + `")}`
}
