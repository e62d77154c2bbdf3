package codex

import (
	"maps"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
)

// serverTable is a server in config.toml. Codex expands no variable in any value.
type serverTable struct {
	Command       string
	Args, Forward []string
	URL, Bearer   string
	// EnvHeaders holds the variable that has the whole value of each header.
	Env, Headers, EnvHeaders map[string]string
}

// entry fills the profile's templates, which lack only the headers that come from variables.
func (t serverTable) entry(client *profile.MCP) profile.Object {
	if t.URL == "" {
		return client.Local.Fill(profile.Slots{
			profile.SlotCommand: t.Command, profile.SlotArgs: t.Args, profile.SlotEnv: t.Env,
			profile.SlotVariables: t.Forward,
		})
	}
	entry := client.HTTP.Fill(profile.Slots{
		profile.SlotURL: t.URL, profile.SlotBearer: t.Bearer, profile.SlotHeaders: t.Headers,
	})
	if len(t.EnvHeaders) > 0 {
		entry = append(entry, profile.Field{Key: "env_http_headers", Value: t.EnvHeaders})
	}
	return entry
}

func writeServer(j *projector.Job, place sdk.Place, server sdk.Server) error {
	var table serverTable
	var obstacle string
	if len(server.Command) > 0 {
		table = local(server)
	} else {
		table, obstacle = remote(server)
	}
	if obstacle != "" {
		j.Out.Lose(server.Item, "the server", obstacle)
		return nil
	}
	entry := append(table.entry(j.Profile.MCP), servers.Options(j.Out, j.Profile, server)...)
	j.Entry(sdk.Entry{Path: place.Path, Key: []string{"mcp_servers", servers.Name(server)}}, entry, server.Item)
	return nil
}

// local returns the table of a server that Codex starts. Codex can only pass a variable on under its own name,
// so a server that uses one in any other way is started through kit's launcher.
func local(server sdk.Server) serverTable {
	table := serverTable{Env: map[string]string{}, Forward: server.Secrets}
	direct := true
	var command []string
	for _, value := range server.Command {
		text, ok := servers.Literal(value)
		command = append(command, text)
		direct = direct && ok
	}
	for name, value := range server.Env {
		if text, ok := servers.Literal(value); ok {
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
	url, ok := servers.Literal(server.URL)
	if !ok {
		return table, "Codex expands no variable in a URL"
	}
	if server.Transport == "sse" {
		return table, "Codex does not speak the SSE transport"
	}
	table = serverTable{URL: url, Headers: map[string]string{}, EnvHeaders: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
		text, ok := servers.Literal(server.Headers[name])
		switch prefix, variable := reference(server.Headers[name]); {
		case ok:
			table.Headers[name] = text
		case variable != "" && prefix == "":
			table.EnvHeaders[name] = variable
		case servers.BearerVariable(name, server.Headers[name]) != "":
			table.Bearer = variable
		default:
			return table, "Codex takes a header only as one whole variable, or as a bearer token"
		}
	}
	return table, ""
}

// reference splits a value that is literal text followed by one variable. For any other, variable is empty.
func reference(value sdk.Value) (prefix, variable string) {
	if len(value) == 0 {
		return "", ""
	}
	prefix, ok := servers.Literal(value[:len(value)-1])
	if !ok {
		return "", ""
	}
	return prefix, value[len(value)-1].Env
}
