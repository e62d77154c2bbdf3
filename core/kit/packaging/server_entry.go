package packaging

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file brings each client's servers into the one form of [serverJSON]. Secrets are looked for in that form
// only, so no client's shape can hide one. An entry that has the form already stays as it is, byte for byte.

const usualServersKey = "mcpServers"

// serverDialect returns how the client that owns a file writes servers, or nil for the usual way.
func (ps *Places) serverDialect(file string) *profile.MCP {
	if client := ps.clientOf(sdk.KindServer, file); client != nil {
		return client.MCP
	}
	return nil
}

// serversIn returns the servers of a file, and the keys that lead to them. Some files list them at the top.
func serversIn(dialect *profile.MCP, file string, top object) (keys []string, servers json.RawMessage) {
	if dialect != nil && !slices.Equal(dialect.Key, []string{usualServersKey}) {
		return dialect.Key, top.at(dialect.Key...)
	}
	for _, key := range []string{usualServersKey, "servers", "mcp_servers"} {
		if top[key] != nil {
			return []string{key}, top[key]
		}
	}
	if strings.HasSuffix(file, clients.UsualServerFile) {
		servers = top.at()
	}
	return nil, servers
}

// serversByName returns the servers of a file in the usual form.
func serversByName(dialect *profile.MCP, listed json.RawMessage) (object, error) {
	servers := object{}
	list, isList := textcodec.As[[]object](listed)
	switch {
	case listed == nil:
	case dialect != nil && dialect.Listed && isList:
		for _, entry := range list {
			name, isText := textcodec.As[string](entry[dialect.NameKey()])
			if !isText || servers[name] != nil {
				return nil, diag.Errorf("they do not each have a name of their own")
			}
			servers[name] = textcodec.PlainJSON(entry)
		}
	default:
		if err := json.Unmarshal(listed, &servers); err != nil {
			return nil, diag.Errorf("they are not listed by name")
		}
	}
	if dialect != nil {
		for name, entry := range servers {
			servers[name] = usualEntry(dialect, entry)
		}
	}
	return servers, nil
}

// HasServer reports whether a client's file lists a server of that name.
func (ps *Places) HasServer(file string, data []byte, name string) bool {
	top, _ := readObject(tree.New(".", tree.NewFile(file, data, false)), file) // A damaged file lists nothing.
	dialect := ps.serverDialect(file)
	_, listed := serversIn(dialect, file, top)
	servers, _ := serversByName(dialect, listed)
	return servers[name] != nil
}

// withUsualKeys brings a plugin's server into the usual form, whichever client's keys it has for its variables.
// A plugin for several clients often has one file of servers for them all.
func withUsualKeys(written json.RawMessage) json.RawMessage {
	entry, _ := textcodec.As[object](written)
	if entry == nil {
		return written
	}
	slots := object{}
	for _, name := range clients.PluginOrder() {
		dialect := clients.Named(name).MCP
		takeSlots(*dialect.Local, entry, slots)
		takeSlots(*dialect.HTTP, entry, slots)
	}
	fillUsual(entry, slots)
	return textcodec.PlainJSON(entry)
}

// usualEntry reads a client's templates backwards.
func usualEntry(dialect *profile.MCP, written json.RawMessage) json.RawMessage {
	entry, _ := textcodec.As[object](usualReferences(dialect, written))
	if entry == nil {
		return written
	}
	var before object
	_ = json.Unmarshal(written, &before) // Only the text of its strings differs from the entry's.
	_, isHTTP := fits(*dialect.HTTP, entry)
	if fixed, isSSE := fits(*dialect.SSE, entry); isSSE && (!isHTTP || fixed > fixedIn(*dialect.HTTP)) {
		if entry["type"] == nil || dialect.SSE.Get("type") != nil {
			entry["type"] = textcodec.PlainJSON("sse")
		}
	}
	slots := object{}
	for _, template := range []profile.Object{*dialect.Local, *dialect.HTTP, *dialect.SSE} {
		takeSlots(template, entry, slots)
	}
	// Under its usual key, the address may no longer tell the transport.
	if isHTTP && entry["type"] == nil && slots[profile.SlotURL] != nil {
		entry["type"] = textcodec.PlainJSON("http")
	}
	fillUsual(entry, slots)
	if maps.EqualFunc(before, entry, slices.Equal) {
		return written
	}
	return textcodec.PlainJSON(entry)
}

// usualKey returns the key that a slot has in the usual form, or "".
func usualKey(slot string) string {
	switch slot {
	case profile.SlotCommand, profile.SlotArgs, profile.SlotEnv, profile.SlotURL, profile.SlotHeaders:
		return strings.ToLower(slot)
	}
	return ""
}

// slotOf returns the slot that a value of a template starts with, or "".
func slotOf(value any) string {
	if _, isObject := value.(profile.Object); isObject {
		return ""
	}
	first := append(profile.Texts(value), "")[0]
	others := []string{profile.SlotName, profile.SlotVariables, profile.SlotBearer}
	if usualKey(first) != "" || slices.Contains(others, first) {
		return first
	}
	return ""
}

func isFixedText(f profile.Field) bool {
	_, isText := f.Value.(string)
	return isText && slotOf(f.Value) == ""
}

func fixedIn(template profile.Object) (count int) {
	for _, field := range template {
		if isFixedText(field) {
			count++
		}
	}
	return count
}

// fits reports whether an entry has a template's address and fixed words, and counts those words.
func fits(template profile.Object, entry object) (fixed int, ok bool) {
	for _, field := range template {
		lacksURL := slotOf(field.Value) == profile.SlotURL && entry[field.Key] == nil
		if lacksURL || isFixedText(field) && !slices.Equal(entry[field.Key], textcodec.PlainJSON(field.Value)) {
			return 0, false
		}
	}
	return fixedIn(template), len(template) > 0
}

// takeSlots moves to slots each value that an entry has under an unusual key.
func takeSlots(template profile.Object, entry, slots object) {
	for _, field := range template {
		slot, value := slotOf(field.Value), entry[field.Key]
		inner, isObject := textcodec.As[object](value)
		nested, isNested := field.Value.(profile.Object)
		switch {
		case value == nil || slot == profile.SlotName || usualKey(slot) == field.Key:
		case isNested && isObject:
			takeNestedSlots(nested, inner, slots)
			entry[field.Key] = textcodec.PlainJSON(inner)
		case slot != "":
			slots[slot] = value
			delete(entry, field.Key)
		}
	}
}

func takeNestedSlots(template profile.Object, inner, slots object) {
	takeSlots(template, inner, slots)
	for _, field := range template {
		if slot := slotOf(field.Value); usualKey(slot) != "" && inner[field.Key] != nil {
			slots[slot] = inner[field.Key]
			delete(inner, field.Key)
		}
	}
}

// fillUsual puts the slots under their usual keys. What only names a variable becomes a reference to it.
func fillUsual(entry, slots object) {
	for slot, value := range slots {
		if key := usualKey(slot); key != "" {
			entry[key] = value
		}
	}
	add := func(key, name, value string) {
		table, _ := textcodec.As[object](entry[key])
		if entry[key] == nil {
			table = object{}
		}
		if table != nil && table[name] == nil {
			table[name] = textcodec.PlainJSON(value)
			entry[key] = textcodec.PlainJSON(table)
		}
	}
	if passed, isList := textcodec.As[[]string](slots[profile.SlotVariables]); isList && entry["command"] != nil {
		for _, variable := range slices.DeleteFunc(passed, func(name string) bool { return !isVariable(name) }) {
			add("env", variable, braced(variable))
		}
	}
	if bearer, isText := textcodec.As[string](slots[profile.SlotBearer]); isText {
		add("headers", "Authorization", "Bearer "+referenceTo(bearer))
	}
	// No template has a slot for headers that are each a whole variable.
	if variables, isTable := textcodec.As[map[string]string](entry["env_http_headers"]); isTable {
		for header, variable := range variables {
			add("headers", header, referenceTo(variable))
		}
		delete(entry, "env_http_headers")
	}
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

func isVariable(name string) bool { return variableName().MatchString(name) && !secret.Suspect(name) }

// referenceTo leaves a value that someone has put in the place of a variable's name, so that it is found as a secret.
func referenceTo(variable string) string {
	if isVariable(variable) {
		return braced(variable)
	}
	return variable
}

// usualReferences rewrites a client's references to variables as ${NAME}, unless [reference] reads them anyway.
func usualReferences(dialect *profile.MCP, entry json.RawMessage) json.RawMessage {
	syntax := cmp.Or(dialect.Variable, dialect.UserVariable)
	opening, closing, _ := strings.Cut(syntax, "%s")
	if syntax != "" && !reference().MatchString(opening+"NAME"+closing) && opening != "$" {
		own := regexp.MustCompile(`\$?` + regexp.QuoteMeta(opening) + `(\w+)` + regexp.QuoteMeta(closing))
		entry = own.ReplaceAll(entry, []byte("$${$1}"))
	}
	if opening == "$" || slices.Contains(dialect.Expands, "$") {
		entry = shellReference().ReplaceAll(entry, []byte("$${$1}"))
	}
	return entry
}

var shellReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$([A-Z_][A-Z0-9_]*)\b`) })

// unreadSyntax returns text in a server that its client would fill in, and kit would not, or "".
func unreadSyntax(dialect *profile.MCP, s serverJSON) string {
	if dialect == nil {
		return ""
	}
	texts := slices.Concat(s.Args, slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)))
	for _, trigger := range dialect.Expands {
		has := func(value text) bool {
			return strings.Contains(reference().ReplaceAllString(string(value), ""), trigger)
		}
		isUsual := trigger == profile.AnyDollarWord || trigger == "${"
		if !isUsual && (slices.ContainsFunc(texts, has) || has(text(s.URL+" "+strings.Join(s.Command, " ")))) {
			return trigger
		}
	}
	return ""
}
