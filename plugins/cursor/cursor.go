// Package cursor is the adapter for Cursor.
package cursor

import (
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "cursor"

// Adapter writes for Cursor.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Cursor", Version: "1.0.0",
		Proof:      "documentation only, and the loaders in @cursor/sdk 1.5.3",
		Usage:      "/NAME",
		Markers:    []string{".cursor", ".cursorrules"},
		Roots:      []sdk.Root{{Name: "cursor", Home: ".cursor"}, layout.SharedRoot()},
		Facts:      layout.Facts(),
		HookSample: `{"conversation_id":"sample","cwd":".","tool_name":"Shell","tool_input":{"command":"echo sample"}}`,
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".agents/skills", Limits: "No inline shell or allowed-tools"},
			{
				Kind: sdk.KindCommand, Where: ".cursor/skills",
				Limits: "Arguments, files and shell are put into words; no model or allowed-tools",
			},
			{
				Kind: sdk.KindAgent, LineHeader: true, Where: ".cursor/agents",
				Limits: "Only read-only is enforced; no max-turns",
			},
			{
				Kind: sdk.KindRule, Where: ".cursor/rules",
				Limits: "In user scope, only for projects under the home folder",
			},
			{Kind: sdk.KindHook, Where: ".cursor/hooks.json", Limits: "Ask is deny; a prompt hook adds no context"},
			{Kind: sdk.KindServer, Where: ".cursor/mcp.json"},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Cursor", "/")
	view := layout.NewView(req, layout.Cursor)
	home := view.Path(".cursor", "cursor")

	skills.Project(view, out)
	skills.Commands(view, out, nil)
	for _, agent := range req.Agents {
		out.Write(home+"/agents/"+agent.Name+".md", agentFile(out, agent), agent.Item)
	}
	rules.Project(view, out, func(rule sdk.Rule) {
		if view.User() {
			out.Lose(rule.Item, "the rule in projects outside the home folder",
				"Cursor has no user rules in files, and finds these only above a project")
		}
		out.Write(home+"/rules/"+rule.Name+".mdc", ruleFile(out, rule), rule.Item)
	})
	syntax := servers.Syntax{Open: "${env:", Close: "}", Expands: servers.Braces}
	syntax.ProjectPlanned(view, out, serverShape)
	projectHooks(req, out, home+"/hooks.json")
	return nil
}

func serverShape(server servers.Server) any {
	if server.URL != "" {
		server.Type = ""
	}
	return server
}

// agentFile has bare values, since Cursor would keep quotes as part of them.
func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	head.Line("name", agent.Name)
	head.Line("description", header.Describe(agent.Item))
	head.Line("model", prompt.Model(out, agent.Item, agent.Model, "gpt-", "composer-"))
	if agents.ReadOnly(agent) {
		head.Flag("readonly", true)
	}
	agents.LoseTurns(out, agent)
	header.Settings(out, agent.Item, Name, head.Bare)
	return head.File(agents.Prompt(agent, agents.PromptWithLimits(out, agent)))
}

// ruleFile is not YAML: globs are bare and joined by commas, and an always-on rule has none.
func ruleFile(out *sdk.Output, rule sdk.Rule) []byte {
	var head header.Header
	head.Line("description", rule.Description)
	head.Line("globs", strings.Join(rules.BareGlobs(rule), ","))
	head.Flag("alwaysApply", len(rule.Paths) == 0)
	header.Settings(out, rule.Item, Name, head.Bare)
	return head.File(rules.Text(rule))
}
