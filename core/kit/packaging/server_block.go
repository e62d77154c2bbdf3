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
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file turns one server into the attributes of its block.

func (r *reader) server(p *process, value json.RawMessage) error {
	value, err := r.inUsualForm(p, value)
	if err != nil {
		return err
	}
	s, isServer := textcodec.As[serverJSON](value)
	members, _ := textcodec.As[object](value)
	if !isServer || strings.Contains(string(value), `\u0000`) {
		return diag.Errorf("its settings are not those of a server")
	}
	if err := r.checkServer(p, s); err != nil {
		return err
	}
	p.set("description", quote(s.Description))
	url := cmp.Or(s.HTTPURL, s.URL)
	switch {
	case len(s.Command) > 0 && strings.TrimSpace(s.Command[0]) != "":
		err = r.localServer(p, s)
	case s.Type == "ws":
		err = diag.Errorf("kit has no transport %q", s.Type)
	case strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "${"):
		r.remoteServer(p, s, url)
	default:
		err = diag.Errorf("it has neither a command nor an HTTP address")
	}
	if err != nil {
		return err
	}
	if err := r.limitTools(p, s); err != nil {
		return err
	}
	return r.keepServerSettings(p, otherKeys[serverJSON](members))
}

// inUsualForm returns a server without the secrets of a project, and without a plugin's own keys for what kit models.
func (r *reader) inUsualForm(p *process, value json.RawMessage) (json.RawMessage, error) {
	if !r.project {
		return withUsualKeys(value), nil
	}
	// An import has taken the secrets out already. A project that is installed from git
	// may still hold some, which must not reach this workspace's clients.
	scrubbed, replaced, err := r.scrubber.Server(p.written, value, false)
	r.notes.Add(replacementNotes(r.source.Show(p.file), p.written, replaced)...)
	return scrubbed, err
}

// checkServer refuses a server that would do more, or something else, than it does in its own client.
func (r *reader) checkServer(p *process, s serverJSON) error {
	if s.Disabled || string(s.Enabled) == "false" {
		return diag.Errorf("it is disabled")
	}
	if words := s.words(); r.project && len(words) > 2 && words[0] == "kit" && words[1] == "mcp" {
		return diag.Errorf("kit wrote this entry, for a server of another kit")
	}
	if syntax := unreadSyntax(r.serverDialect(p.file), s); syntax != "" {
		return diag.Errorf("its client fills in what follows %s, and other clients would not", syntax)
	}
	return nil
}

// spelling returns the function that makes HCL of the texts in a server's file.
func (r *reader) spelling(p *process) func(string) string {
	if r.standard[p.file] {
		return standardExpression
	}
	return r.expression
}

func (r *reader) localServer(p *process, s serverJSON) error {
	spell, dir := r.spelling(p), r.workingFolder(p, s)
	if dir != "" {
		// A dot would no longer stand for the project.
		r.projectFolder = "${env(" + quote(clients.Reference().Hooks.ProjectVariable) + ")}"
		defer func() { r.projectFolder = "" }()
	}
	words := s.words()
	// Some authors name a file of the plugin as if the server started there.
	for i, word := range words {
		if !r.project && dir == "" && strings.HasPrefix(word, "./") && r.hasFile(path.Clean(word)) {
			words[i] = referenceRoot() + "/" + path.Clean(word)
		}
	}
	if r.standard[p.file] && strings.HasPrefix(words[0], "./") {
		words[0] = braced(clients.StandardRoot) + "/" + path.Clean(words[0])
	}
	if err := r.missingFile(words); err != nil {
		return err
	}
	for i, word := range words {
		words[i] = spell(word)
	}
	p.set("command", "["+strings.Join(words, ", ")+"]")

	env := map[string]string{}
	for _, name := range r.passedOn {
		env[name] = r.passedOnValue(name)
	}
	for name, value := range s.Env {
		// Only in env does a whole value of the form $NAME refer to a variable.
		if bareReference().MatchString(string(value)) && !r.standard[p.file] {
			value = "${" + value[1:] + "}"
		}
		env[name] = spell(string(value))
	}
	// A client gives a plugin's server these variables, and some programs in the command look them up themselves.
	for _, name := range slices.Concat(rootVariables(), dataVariables()) {
		looksUp := func(word string) bool {
			return strings.Contains(word, name) && !strings.Contains(word, name+"}")
		}
		if r.prefix != "" && !r.standard[p.file] && env[name] == "" && slices.ContainsFunc(s.words(), looksUp) {
			env[name] = spell(braced(name))
		}
	}
	if r.standard[p.file] {
		env[clients.StandardRoot], env[clients.StandardData] = "kit.root", dataFolder
	}
	p.set("env", objectOf(env))
	if dir != "" {
		p.set("dir", spell(dir))
	}
	return nil
}

// workingFolder returns the folder in which a server starts, with references, or "" for the project's.
func (r *reader) workingFolder(p *process, s serverJSON) string {
	dir := strings.ReplaceAll(s.Cwd, "${/}", "/")
	root := referenceRoot()
	if r.standard[p.file] {
		dir, root = cmp.Or(dir, "."), braced(clients.StandardRoot)
	}
	if r.client != nil && r.client.Plugin.ServersStartInRoot {
		dir = cmp.Or(dir, ".")
	}
	isRelative := dir != "" && !path.IsAbs(dir) && !strings.HasPrefix(dir, "$")
	switch {
	case isRelative && !r.project:
		return path.Join(root, dir)
	case isRelative && path.Clean(dir) == "." || r.expression(dir) == `"."`:
		return ""
	}
	return dir
}

func (r *reader) remoteServer(p *process, s serverJSON, url string) {
	spell := r.expression
	if r.standard[p.file] {
		spell = quote
	}
	p.set("url", spell(url))
	// In the files of the client that has extensions, a url without a type may be the older transport.
	isUntyped := s.Type == "" && s.HTTPURL == "" && strings.Contains(p.file, extensionClient().Name)
	if s.Type == "sse" || isUntyped && strings.HasSuffix(url, "/sse") {
		p.set("transport", quote("sse"))
	}
	headers := map[string]string{}
	for name, value := range s.Headers {
		headers[name] = spell(string(value))
	}
	p.set("headers", objectOf(headers))
}

// limitTools carries a server's limits on its tools, under whichever key its client has them.
func (r *reader) limitTools(p *process, s serverJSON) error {
	allowed := cmp.Or(s.IncludeTools, s.EnabledTools, s.OnTools)
	if !isEmptyObject(s.Tools) {
		if err := json.Unmarshal(s.Tools, &allowed); err != nil {
			return diag.Errorf("it has settings for single tools, which may limit them, and kit cannot carry those")
		}
	}
	denied := slices.Concat(s.ExcludeTools, s.DisabledTools, s.OffTools)
	if allowed != nil && slices.Contains(*allowed, "*") {
		allowed = nil
	}
	isPattern := func(tool string) bool { return strings.ContainsAny(tool, "*(") }
	isOffered := func(tool string) bool { return !slices.Contains(denied, tool) }
	switch {
	case slices.ContainsFunc(denied, isPattern) || allowed != nil && slices.ContainsFunc(*allowed, isPattern):
		return diag.Errorf("its tools are limited by a pattern, and kit limits them only by name")
	case allowed != nil && !slices.ContainsFunc(*allowed, isOffered):
		return diag.Errorf("none of its tools is offered")
	case allowed != nil:
		p.set("tools", quoteList(*allowed))
	}
	if len(denied) > 0 {
		p.set("denied_tools", quoteList(denied))
	}
	return nil
}

func isEmptyObject(value json.RawMessage) bool {
	return value == nil || isEmpty(value) && value[0] != '['
}

// keepServerSettings hands the keys that kit does not model to the client that the server was written for.
func (r *reader) keepServerSettings(p *process, others object) error {
	client, dialect := cmp.Or(r.client, clients.Reference()), r.serverDialect(p.file)
	if r.project && p.file != referenceServers() {
		client = r.places().clientOf(sdk.KindServer, p.file)
	}
	kept := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(others)) {
		what := fmt.Sprintf("the key %q of MCP server %q", key, p.written)
		isWrittenAnyway := dialect != nil && slices.Concat(*dialect.Local, *dialect.HTTP, *dialect.SSE).Get(key) != nil
		switch {
		case isEmpty(others[key]) || isWrittenAnyway || key == "targets" && strings.Contains(string(others[key]), "*"):
		case profile.RunsOrApproves(key, string(others[key])):
			r.skip(what, p.file, diag.Errorf("a kit cannot approve a server's tools for you"))
		case strings.Contains(strings.ToLower(key), "tools"):
			return diag.Errorf("%s may limit its tools, and kit does not know that key", key)
		case client == nil || client.MCP == nil:
			r.skip(what, p.file, diag.Errorf("kit does not know it"))
		default:
			kept[key] = r.valueOf(others[key])
		}
	}
	if len(kept) > 0 {
		p.settings[client.Name] = objectOf(kept)
	}
	return nil
}

// valueOf turns JSON into HCL. A reference stays as its client spells it, unless it is to something of the plugin's.
func (r *reader) valueOf(data json.RawMessage) string {
	members, isObject := textcodec.As[object](data)
	elements, isList := textcodec.As[[]json.RawMessage](data)
	value, isText := textcodec.As[string](data)
	switch {
	case isEmpty(data):
		return string(data)
	case isObject:
		expressions := map[string]string{}
		for key, member := range members {
			expressions[key] = r.valueOf(member)
		}
		return objectOf(expressions)
	case isList:
		expressions := make([]string, len(elements))
		for i, element := range elements {
			expressions[i] = r.valueOf(element)
		}
		return "[" + strings.Join(expressions, ", ") + "]"
	case !isText:
		return string(data)
	case r.project:
		return quote(value)
	}
	return r.expression(value)
}
