// Package windsurf is the adapter for Windsurf, now Devin Desktop. It writes for the
// Devin Local agent; the older Cascade agent reads the skills and rules too.
package windsurf

import (
	"strconv"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "windsurf"

// Adapter writes for Windsurf.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Windsurf (Devin Desktop)", Version: "1.0.0",
		Proof:   "documentation only, partly second-hand",
		Usage:   "/NAME",
		Markers: []string{".windsurf", ".devin", ".windsurfrules"},
		Roots: []sdk.Root{
			{Name: "devin", Home: ".config/devin", Env: "APPDATA", EnvDir: "devin"}, layout.SharedRoot(),
		},
		Facts:      layout.Facts(),
		HookSample: `{"session_id":"sample","tool_name":"exec","tool_input":{"command":"echo sample"}}`,
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".agents/skills", Limits: "No manual-only skills or inline shell"},
			{
				Kind: sdk.KindCommand, Where: ".windsurf/skills",
				Limits: "Arguments, files and shell are put into words; no model or allowed-tools",
			},
			{
				Kind: sdk.KindAgent, Where: ".devin/agents",
				Limits: "Not in Cascade; no web or MCP tools in a list; no max-turns",
			},
			{
				Kind: sdk.KindRule, LineHeader: true, Where: ".windsurf/rules",
				Limits: "One file for each glob; Cascade reads 12,000 characters of each",
			},
			{Kind: sdk.KindHook, Where: ".devin/hooks.v1.json", Limits: "Not in Cascade; ask is deny"},
			{Kind: sdk.KindServer, Where: ".devin/mcp_config.json", Limits: "Not in Cascade"},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Windsurf", "/")
	view := layout.NewView(req, layout.Windsurf)

	skills.Project(view, out)
	skills.Commands(view, out, func(head *header.Header) { head.List("triggers", []string{"user"}) })
	for _, agent := range req.Agents {
		out.Write(view.Path(".devin", "devin")+"/agents/"+agent.Name+".md", agentFile(out, agent), agent.Item)
	}
	rules.Project(view, out, func(rule sdk.Rule) { projectRule(view, out, rule) })
	servers.Syntax{Open: "${env:", Close: "}", Expands: servers.Braces}.ProjectPlanned(view, out, serverShape)
	for _, use := range hooks.ClaudeEvents.InUse(req, out, Name) {
		if view.User() {
			use.Entry(out, use.Group(hooks.Timeout), "devin/config.json", "hooks")
		} else {
			use.Entry(out, use.Group(hooks.Timeout), ".devin/hooks.v1.json")
		}
	}
	return nil
}

var tools = []agents.Tool{
	{Claude: "Read", Native: "read"}, {Claude: "Write", Native: "write"}, {Claude: "Edit", Native: "edit"},
	{Claude: "Glob", Native: "glob"}, {Claude: "Grep", Native: "grep"}, {Claude: "Bash", Native: "exec"},
}

func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	head.Text("name", agent.Name)
	head.Text("description", header.Describe(agent.Item))
	if agents.Limited(agent) {
		head.List("allowed-tools", agents.Toolbox{Tools: tools}.Allowed(out, agent))
	}
	prompt.Model(out, agent.Item, agent.Model)
	agents.LoseTurns(out, agent)
	header.Settings(out, agent.Item, Name, head.JSON)
	return head.File(agent.Body)
}

// maxRule is how many characters of a rule's file Cascade reads.
const maxRule = 12_000

// projectRule writes a file for each glob, as no way to give several is documented.
func projectRule(view layout.View, out *sdk.Output, rule sdk.Rule) {
	header.LoseSettings(out, rule.Item, Name)
	if view.Clients.Has(layout.Cursor) {
		out.Share(rule.Item)
		return
	}
	trigger, globs := "always_on", []string{""}
	if len(rule.Paths) > 0 {
		trigger, globs = "glob", rules.BareGlobs(rule)
	}
	for i, glob := range globs {
		var head header.Header
		head.Line("trigger", trigger)
		head.Line("globs", glob)
		name := rule.Name
		data := head.File(rules.Text(rule))
		if i > 0 {
			name += "." + strconv.Itoa(i+1)
		} else if header.Shorten(string(data), maxRule) != string(data) {
			out.Lose(rule.Item, "the end of the rule, in Cascade", "it reads 12,000 characters of a rule")
		}
		out.Write(".windsurf/rules/"+name+".md", data, rule.Item)
	}
}

func serverShape(server servers.Server) any {
	shape := struct {
		servers.Server
		Transport string `json:"transport,omitempty"`
	}{Server: server}
	shape.Type = ""
	if server.URL != "" {
		shape.Transport = server.Type
	}
	return shape
}

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	call, err := hooks.Decode(in)
	hooks.Translate(&call, append([]agents.Tool{{Claude: "WebFetch", Native: "webfetch"}}, tools...)...)
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	return hooks.Encode(hooks.Flat(hooks.ClaudeEvents.Name(call.Event), verdict)), nil
}
