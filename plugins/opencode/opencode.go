// Package opencode is the adapter for opencode.
package opencode

import (
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "opencode"

// Adapter writes for opencode.
type Adapter struct{}

// usersClaudeFile is what opencode reads for as long as the user has no AGENTS.md for it.
const usersClaudeFile = ".claude/CLAUDE.md"

// builtinAgents run opencode's conversations. A file of the same name would make one a subagent.
var builtinAgents = []string{"build", "plan", "title", "summary", "compaction"}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "opencode", Version: "1.0.0",
		Proof:   "run: opencode 1.19.5",
		Usage:   "/NAME",
		Markers: []string{".opencode", "opencode.json", "opencode.jsonc"},
		Roots: []sdk.Root{
			{Name: "opencode", Home: ".config/opencode", Env: "XDG_CONFIG_HOME", EnvDir: "opencode"},
			{Name: "claude-usual", Home: ".claude"},
			layout.SharedRoot(),
		},
		Facts: layout.Facts(
			sdk.FactQuery{Scope: sdk.ScopeProject, Path: "opencode.jsonc"},
			sdk.FactQuery{Scope: sdk.ScopeUser, Path: "opencode/opencode.jsonc"},
			sdk.FactQuery{Scope: sdk.ScopeUser, Path: "opencode/" + layout.AgentsFile},
			sdk.FactQuery{Scope: sdk.ScopeUser, Path: "claude-usual/" + layout.ClaudeFile},
		),
		HookSample: `{"session_id":"sample","cwd":".","tool_name":"bash","tool_input":{"command":"echo sample"}}`,
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".agents/skills", Limits: "No manual-only skills or allowed-tools"},
			{Kind: sdk.KindCommand, Where: ".opencode/commands", Limits: "No allowed-tools"},
			{
				Kind: sdk.KindAgent, Where: ".opencode/agents",
				Limits: "A tool with a pattern, or from a server, asks before each use",
			},
			{Kind: sdk.KindRule, Where: layout.AgentsFile, Limits: "Rules for some paths become pointers"},
			{
				Kind: sdk.KindHook, Where: ".opencode/plugins/kit.js",
				Limits: "Ask is deny; a stop hook cannot prolong opencode run",
			},
			{Kind: sdk.KindServer, Where: "opencode.json"},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "opencode", "/")
	view := layout.NewView(req, layout.Opencode)
	home := view.Path(".opencode", "opencode")
	config := view.Path("opencode.json", "opencode/opencode.json")
	if jsonc := config + "c"; view.Exists(jsonc) {
		config = jsonc
	}

	skills.Project(view, out)
	for _, command := range skills.OwnCommands(view, out) {
		out.Write(home+"/commands/"+command.Name+".md", commandFile(out, command), command.Item)
	}
	for _, agent := range req.Agents {
		agents.LoseName(out, agent, builtinAgents...)
		out.Write(home+"/agents/"+agents.Name(agent, builtinAgents...)+".md", agentFile(out, agent), agent.Item)
	}
	configured := len(req.Servers) > 0
	for _, file := range rules.Project(view, out, nil) {
		// A new AGENTS.md hides the CLAUDE.md that opencode has read so far.
		hidden := view.Exists(view.Path(layout.ClaudeFile, "claude-usual/"+layout.ClaudeFile))
		isNewAgentsFile := strings.HasSuffix(file.Path, layout.AgentsFile) && !view.Exists(file.Path)
		if hidden && isNewAgentsFile && !view.Same(file.Path, layout.ClaudeFile) {
			name := view.Path(layout.ClaudeFile, "~/"+usersClaudeFile)
			entry := sdk.Entry{Path: config, Format: sdk.JSON, Key: []string{"instructions"}, Element: name}
			out.Entry(entry, name, file.Items...)
			configured = true
		}
	}
	servers.Syntax{Open: "{env:", Close: "}", Expands: expands}.Project(view, out, config, "mcp", serverShape)
	if configured {
		// opencode adds this key to a file without it, which would then outlast kit's entries.
		entry := sdk.Entry{Path: config, Format: sdk.JSON, Key: []string{"$schema"}, Default: true, Header: true}
		out.Entry(entry, "https://opencode.ai/config.json")
	}
	projectHooks(req, out, home+"/plugins/kit.js")
	return nil
}

func expands(text string) bool {
	return strings.Contains(text, "{env:") || strings.Contains(text, "{file:")
}

func serverShape(server servers.Server) any {
	shape := struct {
		Type    string            `json:"type"`
		Command []string          `json:"command,omitempty"`
		Env     map[string]string `json:"environment,omitempty"`
		URL     string            `json:"url,omitempty"`
		Headers map[string]string `json:"headers,omitempty"`
	}{Type: "remote", Env: server.Env, URL: server.URL, Headers: server.Headers}
	if server.URL == "" {
		shape.Type = "local"
		shape.Command = append([]string{server.Command}, server.Args...)
	}
	return shape
}
