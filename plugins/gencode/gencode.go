// Package gencode is the adapter for GenCode, as published on npm under the name gencode-ai.
package gencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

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
const Name = "gencode"

// Adapter writes for GenCode.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "GenCode", Version: "1.0.0",
		Proof:   "documentation and source only: gencode-ai 0.5.0",
		Usage:   "/NAME",
		Markers: []string{".gen", "GEN.md"},
		Roots:   []sdk.Root{{Name: "gen", Home: ".gen"}},
		Facts:   layout.Facts(),
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".gen/skills", Limits: "No manual-only skills or inline shell"},
			{
				Kind: sdk.KindCommand, Where: ".gen/commands",
				Limits: "Shell is put into words; a literal $5 or @word gets a space; no model or allowed-tools",
			},
			{
				Kind: sdk.KindAgent, Where: ".gen/agents",
				Limits: "Runs on the caller's model; a tool with a pattern is withheld",
			},
			{Kind: sdk.KindRule, Where: ".gen/rules", Limits: "Rules for some paths become pointers"},
			{
				Kind: sdk.KindHook, Where: ".gen/settings.json",
				Limits: "Only a tool call can be refused; no prompt event and no context",
			},
			{
				Kind: sdk.KindServer, Where: ".gen/.mcp.json",
				Limits: "A project's load only when started in a subfolder",
			},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "GenCode", "/")
	view := layout.NewView(req, layout.Gencode)
	home := view.Path(".gen", "gen")

	skills.Project(view, out)
	for _, command := range skills.OwnCommands(view, out) {
		out.Write(home+"/commands/"+command.Name+".md", commandFile(out, command), command.Item)
	}
	for _, agent := range req.Agents {
		data, err := agentFile(out, agent)
		if err != nil {
			return fmt.Errorf("%s: %w", agent.ID(), err)
		}
		out.Write(home+"/agents/"+agent.Name+".json", data, agent.Item)
	}
	rules.Project(view, out, func(rule sdk.Rule) {
		var head header.Header
		head.Text("description", header.Describe(rule.Item))
		header.LoseSettings(out, rule.Item, Name)
		body := rules.Text(rule)
		if len(rule.Paths) > 0 {
			// GenCode parses "paths", but never switches such a rule on.
			rules.LosePaths(out, rule)
			body = rules.Pointer(view, rule)
		}
		out.Write(home+"/rules/"+rule.Name+".md", head.File(body), rule.Item)
	})
	syntax := servers.Syntax{Open: "${", Close: "}", Expands: servers.Braces}
	syntax.Project(view, out, home+"/.mcp.json", "mcpServers", nil)
	projectHooks(req, out, home+"/settings.json")
	return nil
}

// commandFile has no model and no allowed-tools: GenCode keeps both after the command has ended.
func commandFile(out *sdk.Output, command sdk.Command) []byte {
	var head header.Header
	head.Text("description", header.Describe(command.Item))
	head.Text("argument-hint", command.ArgumentHint)
	prompt.LoseApproval(out, command.Item, command.AllowedTools)
	prompt.Model(out, command.Item, command.Model)
	header.Settings(out, command.Item, Name, head.JSON)
	syntax := prompt.Syntax{Arguments: "$ARGUMENTS", Argument: prompt.FromOne, File: prompt.AtPath, Defuse: defuse}
	return head.File(syntax.Body(out, command))
}

// defuse breaks up "$NAME", which GenCode fills from the environment, and every "@word", in code and addresses too.
func defuse(text string) string {
	text = prompt.Dollars(text, "$ ", func(after string) bool {
		return prompt.StartsWithDigit(after) || after != "" && 'A' <= after[0] && after[0] <= 'Z'
	})
	pieces := strings.Split(text, "@")
	for i, piece := range pieces[1:] {
		beforeAnotherAt := piece == "" && i < len(pieces)-2
		beforeWord := piece != "" && !unicode.IsSpace(rune(piece[0])) && piece[:1] != prompt.PlaceholderMark
		if beforeAnotherAt || beforeWord {
			pieces[i+1] = " " + piece
		}
	}
	return strings.Join(pieces, "@")
}

var tools = []agents.Tool{
	{Claude: "Read", Native: "Read"}, {Claude: "Write", Native: "Write"}, {Claude: "Edit", Native: "Edit"},
	{Claude: "Glob", Native: "Glob"}, {Claude: "Grep", Native: "Grep"}, {Claude: "Bash", Native: "Bash"},
	{Claude: "WebFetch", Native: "WebFetch"}, {Claude: "WebSearch", Native: "WebSearch"},
	{Claude: "Task", Native: "Task"},
	{Claude: "TodoWrite", Native: "TodoWrite"}, {Claude: "AskUserQuestion", Native: "AskUserQuestion"},
}

// GenCode refuses an agent that has no model or no limit on turns. This model is the one that its own agents name.
// It has no effect, since GenCode runs an agent on the caller's model.
const (
	defaultModel = "claude-sonnet-4"
	defaultTurns = 30
)

// agentFile is JSON, since GenCode reads a Markdown agent's header line by line.
func agentFile(out *sdk.Output, agent sdk.Agent) ([]byte, error) {
	allowed := []string{"*"}
	if agents.Limited(agent) {
		allowed = agents.Toolbox{Tools: tools}.Allowed(out, agent)
		if len(allowed) == 0 {
			// The list may not be empty, and this tool touches nothing.
			allowed = []string{"TodoWrite"}
		}
	}
	prompt.Model(out, agent.Item, agent.Model)
	header.LoseSettings(out, agent.Item, Name)
	file := struct {
		Name        string   `json:"name"`
		Type        string   `json:"type"`
		Description string   `json:"description"`
		Tools       []string `json:"allowedTools"`
		Model       string   `json:"defaultModel"`
		MaxTurns    int      `json:"maxTurns"`
		Prompt      string   `json:"systemPrompt"`
	}{
		Name: agent.Name, Type: "custom", Description: header.Describe(agent.Item),
		Tools: allowed, Model: defaultModel, MaxTurns: cmp.Or(agent.MaxTurns, defaultTurns),
		Prompt: agents.Prompt(agent, header.Trim(agent.Body)),
	}
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), err
}
