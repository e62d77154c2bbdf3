// Package claudecode is the adapter for Claude Code.
package claudecode

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// Name is the adapter's name.
const Name = "claude-code"

// Adapter writes for Claude Code.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Claude Code", Version: "1.0.0",
		Proof:   "run: Claude Code 2.1.358",
		Usage:   "/NAME",
		Markers: []string{".claude", layout.ClaudeFile},
		Roots: []sdk.Root{
			{Name: "claude", Home: ".claude", Env: "CLAUDE_CONFIG_DIR"},
			// .claude.json lies beside the folder, unless the variable moves both to one place.
			{Name: "claude-state", Home: ".", Env: "CLAUDE_CONFIG_DIR"},
		},
		Facts: layout.Facts(),
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".claude/skills"},
			{Kind: sdk.KindCommand, Where: ".claude/commands"},
			{
				Kind: sdk.KindAgent, Where: ".claude/agents",
				Limits: "A pattern such as Bash(git *) grants the whole tool, under the usual permissions",
			},
			{Kind: sdk.KindRule, Where: ".claude/rules"},
			{Kind: sdk.KindHook, Where: ".claude/settings.json", Limits: "Only when started in the project's root"},
			{Kind: sdk.KindServer, Where: ".mcp.json", Limits: "Each needs approval in Claude Code"},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Claude Code", "/")
	view := layout.NewView(req, layout.Claude)
	home := view.Path(".claude", "claude")

	skills.Project(view, out)
	loseBuiltinNames(req, out)
	for _, command := range skills.OwnCommands(view, out) {
		out.Write(home+"/commands/"+command.Name+".md", commandFile(out, command), command.Item)
	}
	for _, agent := range req.Agents {
		out.Write(home+agentPath(view, agent), agentFile(out, agent), agent.Item)
	}
	shared := rules.Project(view, out, func(rule sdk.Rule) {
		out.Write(home+"/rules/"+rule.Name+".md", ruleFile(out, rule), rule.Item)
	})
	if len(shared) > 0 && !view.HasClaudeFile() {
		// Claude Code ignores AGENTS.md for anyone who has a CLAUDE.local.md, so a rule imports it.
		// That does no harm to the others, since Claude Code loads a file only once.
		out.Write(home+"/rules/"+hiddenFolder+"/agents.md", []byte("@../../../"+layout.AgentsFile+"\n"))
	}
	servers.Common().ProjectPlanned(view, out, nil)
	for _, use := range hooks.ClaudeEvents.InUse(req, out, Name) {
		// The entry has no timeout, because GenCode reads this file too and would read the seconds as milliseconds.
		use.Entry(out, use.Group(0), home+"/settings.json", "hooks")
	}
	return nil
}

func model(out *sdk.Output, item sdk.Item, name string) string {
	return prompt.Model(out, item, name, "claude-", "sonnet", "opus", "haiku")
}

func commandFile(out *sdk.Output, command sdk.Command) []byte {
	var head header.Header
	head.Text("description", header.Describe(command.Item))
	head.Text("argument-hint", command.ArgumentHint)
	if len(command.AllowedTools) > 0 {
		head.List("allowed-tools", command.AllowedTools)
	}
	head.Text("model", model(out, command.Item, command.Model))
	header.Settings(out, command.Item, Name, head.JSON)
	syntax := prompt.FromZero()
	syntax.File = prompt.AtPath
	syntax.Shell = prompt.Backticks
	syntax.Mentions = true
	syntax.EscapeInShell = true
	defuseBackslashes := syntax.Defuse
	syntax.Defuse = func(text string) string { return defuseShell(defuseBackslashes(text)) }
	return head.File(syntax.Body(out, command))
}

// defuseShell breaks up each word that starts with "!" and a code span, and each fence that "!" follows.
// Claude Code would run both, even inside other code.
func defuseShell(text string) string {
	return markdown.BreakShellAtWordStart(markdown.BreakShellFences(text))
}

// hiddenFolder holds files that Copilot must not read. Only Claude Code looks into folders that start with a dot.
const hiddenFolder = ".claude-only"

// agentPath hides an agent from Copilot if that would warn of its keys.
func agentPath(view layout.View, agent sdk.Agent) string {
	hasClaudeKeys := agent.MaxTurns > 0 || len(agent.DeniedTools) > 0 || agent.Settings[Name] != ""
	if hasClaudeKeys && view.Clients.Has(layout.Copilot) && !view.User() {
		return "/agents/" + hiddenFolder + "/" + agent.Name + ".md"
	}
	return "/agents/" + agent.Name + ".md"
}

func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	head.Text("name", strings.ReplaceAll(agent.Name, ":", "-"))
	head.Text("description", header.Describe(agent.Item))
	switch {
	case len(agent.Tools) > 0:
		head.Text("tools", strings.Join(agent.Tools, ", "))
	case agent.Restricted:
		head.List("tools", nil)
	}
	head.Text("disallowedTools", strings.Join(agent.DeniedTools, ", "))
	if slices.ContainsFunc(agent.Tools, func(element string) bool { return agents.Parse(element).Pattern != "" }) {
		out.Lose(agent.Item, "the pattern that limits a tool",
			"Claude Code grants the whole tool, and asks before each use as usual")
	}
	head.Text("model", model(out, agent.Item, agent.Model))
	head.Number("maxTurns", agent.MaxTurns)
	header.Settings(out, agent.Item, Name, head.JSON)
	return head.File(agent.Body)
}

func ruleFile(out *sdk.Output, rule sdk.Rule) []byte {
	var head header.Header
	head.Text("description", header.Describe(rule.Item))
	if len(rule.Paths) > 0 {
		head.List("paths", rule.Paths)
	}
	header.Settings(out, rule.Item, Name, head.JSON)
	return head.File(rules.Text(rule))
}
