package copilot

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// keepHiddenServers copies the user's servers from .github/mcp.json into the .mcp.json that Claude Code needs.
// Copilot CLI stops reading the first file once the second exists.
func keepHiddenServers(view layout.View, out *sdk.Output) error {
	if len(view.Servers) == 0 {
		return nil
	}
	cause := view.Servers[0].Item
	if view.Facts[layout.CopilotServers].Ignored && !view.Exists(".mcp.json") && !view.Facts[".mcp.json"].Ignored {
		out.Lose(cause, "your own servers in "+layout.CopilotServers,
			"Copilot CLI reads .mcp.json instead, and kit copies nothing that git ignores; "+
				"move them to ~/.copilot/mcp-config.json")
	}
	var hidden struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if !view.Clients.Has(layout.Claude) || !view.CopilotServersInUse() ||
		!layout.ReadJSON(view.Facts[layout.CopilotServers].Text, &hidden) {
		return nil
	}
	for _, server := range view.Servers {
		delete(hidden.Servers, servers.Name(server))
	}
	var scrubber secret.Scrubber
	for _, name := range slices.Sorted(maps.Keys(hidden.Servers)) {
		settings, replaced, err := scrubber.Server(name, hidden.Servers[name], false)
		if err != nil {
			return err
		}
		for _, r := range replaced {
			out.Lose(cause, r.Place+" of your server "+header.Quote(name),
				"it looks like a secret, so its copy in .mcp.json takes it from the variable "+r.Variable)
		}
		key := []string{"mcpServers", name}
		out.Entry(sdk.Entry{Path: ".mcp.json", Format: sdk.JSON, Key: key, Default: true}, settings)
	}
	return nil
}
