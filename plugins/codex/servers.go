package codex

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/sdk"
)

// serverTable is a server in config.toml. Codex expands no variable in any value.
type serverTable struct {
	Command    string            `json:"command,omitempty"`
	Args       []string          `json:"args,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
	Forward    []string          `json:"env_vars,omitempty"`
	URL        string            `json:"url,omitempty"`
	Bearer     string            `json:"bearer_token_env_var,omitempty"`
	Headers    map[string]string `json:"http_headers,omitempty"`
	EnvHeaders map[string]string `json:"env_http_headers,omitempty"`
}

func projectServer(out *sdk.Output, config string, server sdk.Server) {
	var table serverTable
	var obstacle string
	if len(server.Command) > 0 {
		table = local(server)
	} else {
		table, obstacle = remote(server)
	}
	if obstacle != "" {
		out.Lose(server.Item, "the server", obstacle)
		return
	}
	key := []string{"mcp_servers", servers.Name(server)}
	out.Entry(sdk.Entry{Path: config, Format: sdk.TOML, Key: key}, table, server.Item)
}

// local returns the table of a server that Codex starts. Codex can only pass a variable on under its own name,
// so a server that uses one in any other way is started through kit's launcher.
func local(server sdk.Server) serverTable {
	table := serverTable{Env: map[string]string{}, Forward: server.Secrets}
	direct := true
	var command []string
	for _, value := range server.Command {
		text, ok := literal(value)
		command = append(command, text)
		direct = direct && ok
	}
	for name, value := range server.Env {
		if text, ok := literal(value); ok {
			table.Env[name] = text
		} else if prefix, variable := reference(value); prefix != "" || variable != name {
			direct = false
		}
	}
	if !direct {
		command = server.Launcher
		table.Env = nil
	}
	if slices.Equal(command, server.Launcher) {
		// Codex hands a server few variables, and the launcher needs these to find the user's consent.
		table.Forward = append(slices.Clone(table.Forward), "KIT_HOME", "XDG_CONFIG_HOME")
	}
	table.Command, table.Args = command[0], command[1:]
	return table
}

func remote(server sdk.Server) (table serverTable, obstacle string) {
	url, ok := literal(server.URL)
	if !ok {
		return table, "Codex expands no variable in a URL"
	}
	if server.Transport == "sse" {
		return table, "Codex does not speak the SSE transport"
	}
	table = serverTable{URL: url, Headers: map[string]string{}, EnvHeaders: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
		text, ok := literal(server.Headers[name])
		switch prefix, variable := reference(server.Headers[name]); {
		case ok:
			table.Headers[name] = text
		case variable != "" && prefix == "":
			table.EnvHeaders[name] = variable
		case variable != "" && strings.EqualFold(prefix, "Bearer ") && strings.EqualFold(name, "Authorization"):
			table.Bearer = variable
		default:
			return table, "Codex takes a header only as one whole variable, or as a bearer token"
		}
	}
	return table, ""
}

// literal returns a value's text, and whether that is all there is to it.
func literal(value sdk.Value) (text string, ok bool) {
	for _, piece := range value {
		if piece.Env != "" {
			return "", false
		}
		text += piece.Text
	}
	return text, true
}

// reference splits a value that is literal text followed by one variable. For any other, variable is empty.
func reference(value sdk.Value) (prefix, variable string) {
	if len(value) == 0 {
		return "", ""
	}
	prefix, ok := literal(value[:len(value)-1])
	if !ok {
		return "", ""
	}
	return prefix, value[len(value)-1].Env
}
