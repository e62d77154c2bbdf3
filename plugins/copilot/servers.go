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

// keepHiddenServers repeats the user's servers in the .mcp.json that Claude Code needs, because that file hides theirs.
func keepHiddenServers(site layout.Site, out *sdk.Output) error {
	if len(site.Servers) == 0 {
		return nil
	}
	cause := site.Servers[0].Item
	if site.Facts[layout.CopilotServers].Ignored && !site.Exists(".mcp.json") && !site.Facts[".mcp.json"].Ignored {
		out.Lose(cause, "your own servers in "+layout.CopilotServers,
			"Copilot CLI reads .mcp.json instead, and kit copies nothing that git ignores; move them to ~/.copilot/mcp-config.json")
	}
	var hidden struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if !site.Clients.Has(layout.Claude) || !site.CopilotServersInUse() ||
		!layout.ReadJSON(site.Facts[layout.CopilotServers].Text, &hidden) {
		return nil
	}
	for _, server := range site.Servers {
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
		out.Entry(sdk.Entry{Path: ".mcp.json", Format: sdk.JSON, Key: []string{"mcpServers", name}, Default: true}, settings)
	}
	return nil
}
