package servers

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// Fit returns a server in a form that a client can take from a place. What the client's file cannot say of a local
// server, kit's launcher sees to. It reports false, with the loss, if the client cannot have the server.
func Fit(out *sdk.Output, client *profile.MCP, place sdk.Place, server sdk.Server) (sdk.Server, bool) {
	if server.Tools != nil {
		isDenied := func(tool string) bool { return slices.Contains(server.DeniedTools, tool) }
		server.Tools, server.DeniedTools = slices.DeleteFunc(slices.Clone(server.Tools), isDenied), nil
	}
	isLocal := len(server.Command) > 0
	switch {
	case !canLimit(client, place, server) && isLocal:
		return ThroughLauncher(server), true
	case !canLimit(client, place, server):
		out.Lose(server.Item, sdk.WholeItem, "a client that reads its entry cannot limit a remote server's tools")
		return server, false
	case isLocal && !canDefault(client, place, server):
		return ThroughLauncher(server), true
	case !isLocal && client.VariableDefault == "":
		return withoutDefaults(out, server), true
	}
	return server, true
}

// canLimit is false in a shared place, since each client has keys of its own for the limits.
func canLimit(client *profile.MCP, place sdk.Place, server sdk.Server) bool {
	switch {
	case server.Tools != nil:
		return !place.Shared && client.ToolsKey != ""
	case server.DeniedTools != nil:
		return !place.Shared && client.DeniedKey != ""
	}
	return true
}

// canDefault is false for a default in the command line, where some clients fill in only plain variables.
func canDefault(client *profile.MCP, place sdk.Place, server sdk.Server) bool {
	if slices.ContainsFunc(server.Command, hasDefault) {
		return false
	}
	hasSyntax := client.VariableDefault != "" && !place.NoDefaults
	return hasSyntax || !slices.ContainsFunc(slices.Collect(maps.Values(server.Env)), hasDefault)
}

func hasDefault(value sdk.Value) bool {
	return slices.ContainsFunc(value, func(piece sdk.Piece) bool { return piece.Optional })
}

// HasRemoteDefault reports whether the address or a header of a server has a variable with a default.
func HasRemoteDefault(server sdk.Server) bool {
	return hasDefault(server.URL) || slices.ContainsFunc(slices.Collect(maps.Values(server.Headers)), hasDefault)
}

// withoutDefaults puts each default in the place of its variable. An empty default marks an optional secret,
// so there the variable stays.
func withoutDefaults(out *sdk.Output, server sdk.Server) sdk.Server {
	if !HasRemoteDefault(server) {
		return server
	}
	const why = "the client has no syntax for a default in a remote server"
	settle := func(value sdk.Value) sdk.Value {
		value = slices.Clone(value)
		for i, piece := range value {
			switch {
			case !piece.Optional:
			case piece.Default == "":
				out.Lose(server.Item, "leaving "+piece.Env+" unset", why+", so set the variable")
				value[i] = sdk.Piece{Env: piece.Env}
			default:
				out.Lose(server.Item, "the variable "+piece.Env, why+", so it gets the default")
				value[i] = sdk.Piece{Text: piece.Default}
			}
		}
		return value
	}
	server.URL, server.Headers = settle(server.URL), maps.Clone(server.Headers)
	for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
		server.Headers[name] = settle(server.Headers[name])
	}
	return server
}

// ThroughLauncher returns a local server as one that kit's launcher starts, and that needs only its secrets passed on.
func ThroughLauncher(server sdk.Server) sdk.Server {
	server.Command, server.Tools, server.DeniedTools = nil, nil, nil
	server.Env = map[string]sdk.Value{}
	for _, word := range server.Launcher {
		server.Command = append(server.Command, sdk.Value{{Text: word}})
	}
	for _, name := range server.Secrets {
		server.Env[name] = sdk.Value{{Env: name}}
	}
	return server
}

// Options returns the keys that follow those of a client's template in the entry of a server that fits:
// its limits on tools, and the author's settings for the client.
func Options(out *sdk.Output, client *profile.Profile, server sdk.Server) (options profile.Object) {
	b := client.MCP
	if server.Tools != nil {
		options = append(options, profile.Field{Key: b.ToolsKey, Value: server.Tools})
	}
	if server.DeniedTools != nil {
		options = append(options, profile.Field{Key: b.DeniedKey, Value: server.DeniedTools})
	}
	var known []header.Key
	if b.Settings != nil {
		known = header.Keys(*b.Settings)
	}
	set := func(key string, value json.RawMessage) {
		isTaken := slices.Concat(*b.Local, *b.HTTP, *b.SSE).Get(key) != nil || key == b.ToolsKey || key == b.DeniedKey
		if isTaken {
			out.Lose(server.Item, "the setting "+header.Quote(key), "the server's block has an attribute for that")
		} else {
			options = append(options, profile.Field{Key: key, Value: value})
		}
	}
	header.Settings(out, server.Item, client.Name, set, known...)
	return options
}
