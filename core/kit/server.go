package kit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

func (e *evaluator) server(s manifest.Server) Process {
	p := Process{Kind: sdk.KindServer, Name: s.Name, Transport: s.Transport, Description: s.Description}
	if s.Command != nil {
		e.command(s.Command, &p)
	}
	p.Env, p.Headers = e.values(s.Env), e.values(s.Headers)
	p.Tools, p.DeniedTools, p.Settings = s.Tools, s.DeniedTools, e.serverSettings(s.Settings)
	var dir string
	if e.eval(s.Dir, &dir) {
		p.Dir = e.value(dir, s.Dir)
	}
	var url string
	if e.eval(s.URL, &url) {
		p.URL = e.value(url, s.URL)
		isHTTP := strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
		if !isHTTP && !strings.HasPrefix(url, mark) {
			e.Diags.Add(diag.Errorf("%q is not an HTTP address", url).At(diag.Range(s.URL.Range())).
				WithFix("Start it with https://."))
		}
	}
	return p
}

// serverSettings returns the JSON object of further keys for each adapter.
func (e *evaluator) serverSettings(expr hcl.Expression) map[string]string {
	var value cty.Value
	if !e.eval(expr, &value) {
		return nil
	}
	settings := map[string]string{}
	byAdapter, areObjects := Plain(value).(map[string]any)
	for adapter, keys := range byAdapter {
		values, isObject := keys.(map[string]any)
		e.refuseLimits(adapter, values, expr)
		areObjects = areObjects && isObject
		settings[adapter] = e.spellReferences(adapter, string(textcodec.PlainJSON(keys)))
	}
	if !areObjects {
		e.Diags.Add(diag.Errorf("settings has keys and values for each adapter").At(diag.Range(expr.Range())).
			WithFix("Write settings = { ADAPTER = { timeout = 5000 } }."))
	}
	return settings
}

// refuseLimits keeps a limit on tools out of the settings, where it would hold for no client.
func (e *evaluator) refuseLimits(adapter string, settings map[string]any, expr hcl.Expression) {
	client := clients.Named(adapter)
	if client == nil || client.MCP == nil {
		return
	}
	for _, key := range []string{client.MCP.ToolsKey, client.MCP.DeniedKey} {
		if _, isSet := settings[key]; isSet && key != "" {
			e.Diags.Add(diag.Errorf("%s limits the server's tools, and is no setting", key).
				At(diag.Range(expr.Range())).
				WithFix("Use the block's tools or denied_tools, which hold in every client."))
		}
	}
}

// spellReferences puts the kit's folder, and the client's own references to variables, into settings that are JSON.
func (e *evaluator) spellReferences(adapter, settings string) string {
	syntax := "${%s}"
	if client := clients.Named(adapter); client != nil && client.MCP != nil {
		syntax = cmp.Or(client.MCP.Variable, syntax)
	}
	inString := func(text string) string { return strings.Trim(string(textcodec.PlainJSON(text)), `"`) }
	pieces := strings.Split(settings, inString(mark))
	for i := 1; i < len(pieces); i += 2 {
		switch name, _, _ := strings.Cut(pieces[i], defaultSign); name {
		case RootEnv:
			pieces[i] = inString(e.kit.Root)
		case DataEnv:
			pieces[i] = inString(e.kit.DataFolder())
		default:
			pieces[i] = fmt.Sprintf(syntax, name)
		}
	}
	return strings.Join(pieces, "")
}
