// Package copilot is the adapter for GitHub Copilot: its CLI, VS Code and the cloud agent.
package copilot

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
const Name = "copilot"

// Adapter writes for GitHub Copilot.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "GitHub Copilot", Version: "1.0.0",
		Proof: "run: Copilot CLI 1.0.102; documentation only: VS Code and the cloud agent",
		Usage: "/NAME",
		Markers: []string{
			".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/prompts",
			".github/skills",
		},
		Roots: []sdk.Root{{Name: "copilot", Home: ".copilot", Env: "COPILOT_HOME"}, layout.SharedRoot()},
		Facts: layout.Facts(),
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".agents/skills", Limits: "No inline shell"},
			{
				Kind: sdk.KindCommand, Where: ".github/skills",
				Limits: "Files and shell are put into words; no model or allowed-tools",
			},
			{Kind: sdk.KindAgent, Where: ".github/agents", Limits: "A tool with a pattern is withheld; no max-turns"},
			{Kind: sdk.KindRule, Where: ".github/instructions"},
			{
				Kind: sdk.KindHook, Where: ".github/hooks/kit.json",
				Limits: "The cloud agent needs kit in its setup steps",
			},
			{
				Kind: sdk.KindServer, Where: ".mcp.json",
				Limits: "The cloud agent takes servers only from the repository's settings",
			},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Copilot", "/")
	view := layout.NewView(req, layout.Copilot)
	home := view.Path(".github", "copilot")

	skills.Project(view, out)
	for _, command := range skills.OwnCommands(view, out) {
		out.Write(home+"/skills/"+command.Name+"/SKILL.md", commandFile(out, command), command.Item)
	}
	for _, agent := range req.Agents {
		out.Write(home+"/agents/"+agent.Name+".agent.md", agentFile(out, agent), agent.Item)
	}
	rules.Project(view, out, func(rule sdk.Rule) {
		out.Write(home+"/instructions/"+rule.Name+".instructions.md", ruleFile(view, out, rule), rule.Item)
	})
	servers.Common().ProjectPlanned(view, out, nil)
	if err := keepHiddenServers(view, out); err != nil {
		return err
	}
	return projectHooks(req, out, home+"/hooks/kit.json")
}

func commandFile(out *sdk.Output, command sdk.Command) []byte {
	head := prompt.AsSkill(out, command)
	prompt.Model(out, command.Item, command.Model)
	header.Settings(out, command.Item, Name, head.JSON)
	return head.File(prompt.FromZero().Body(out, command))
}

var agentTools = []agents.Tool{
	{Claude: "Read", Native: "read"}, {Claude: "Write", Native: "edit"}, {Claude: "Edit", Native: "edit"},
	{Claude: "Glob", Native: "search"}, {Claude: "Grep", Native: "search"}, {Claude: "Bash", Native: "execute"},
	{Claude: "WebFetch", Native: "web"}, {Claude: "WebSearch", Native: "web"}, {Claude: "Task", Native: "agent"},
	{Claude: "TodoWrite", Native: "todo"}, {Claude: "Skill", Native: "skill"},
}

// maxPrompt is the documented length of an agent's body, in characters.
const maxPrompt = 30_000

func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	head.Text("name", agent.Name)
	head.Text("description", header.Describe(agent.Item))
	if agents.Limited(agent) {
		serverTool := func(server, tool string) string { return server + "/" + tool }
		toolbox := agents.Toolbox{Tools: agentTools, MCP: serverTool}
		head.List("tools", toolbox.Allowed(out, agent))
	}
	head.Text("model", prompt.Model(out, agent.Item, agent.Model, "gpt-"))
	// Without this, always-on rules do not reach a subagent.
	head.Flag("include-custom-instructions", true)
	agents.LoseTurns(out, agent)
	header.Settings(out, agent.Item, Name, head.JSON)
	if header.Shorten(agent.Body, maxPrompt) != agent.Body {
		out.Lose(agent.Item, "the agent outside Copilot CLI", "GitHub allows an agent's prompt 30,000 characters")
	}
	return head.File(agent.Body)
}

func ruleFile(view layout.View, out *sdk.Output, rule sdk.Rule) []byte {
	globs, body := "**", rules.Text(rule)
	if len(rule.Paths) > 0 {
		globs = strings.Join(rules.Globs(rule), ",")
		if view.Clients.Has(layout.Claude) && !view.User() {
			// The CLI and VS Code load Claude Code's copy. The cloud agent does not, and is sent there.
			file := prompt.Code(".claude/rules/" + rule.Name + ".md")
			body = "Follow the rule in " + file + ". Read it if you have not been shown it."
		}
	}
	var head header.Header
	head.Text("description", rule.Description)
	head.Text("applyTo", globs)
	header.Settings(out, rule.Item, Name, head.JSON)
	return head.File(body)
}
