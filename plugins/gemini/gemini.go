// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"fmt"

	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/servers"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "gemini"

// Adapter writes for Gemini CLI.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Gemini CLI", Version: "1.0.0",
		Proof:   "run: Gemini CLI 0.72.0",
		Usage:   "/NAME",
		Markers: []string{".gemini", "GEMINI.md"},
		Roots: []sdk.Root{
			{Name: "gemini", Home: ".gemini", Env: "GEMINI_CLI_HOME", EnvDir: ".gemini"}, layout.SharedRoot(),
		},
		Facts: layout.Facts(),
		HookSample: `{"session_id":"sample","cwd":".",` +
			`"tool_name":"run_shell_command","tool_input":{"command":"echo sample"}}`,
		Support: []sdk.Support{
			{
				Kind: sdk.KindSkill, Where: ".agents/skills",
				Limits: "No manual-only skills, inline shell or allowed-tools",
			},
			{
				Kind: sdk.KindCommand, Where: ".gemini/commands",
				Limits: "Arguments by position are put into words; no model or allowed-tools",
			},
			{
				Kind: sdk.KindAgent, Where: ".gemini/agents",
				Limits: "Each needs acceptance in Gemini; a tool with a pattern is withheld",
			},
			{Kind: sdk.KindRule, Where: "GEMINI.md", Limits: "Rules for some paths become pointers"},
			{Kind: sdk.KindHook, Where: layout.GeminiSettings, Limits: "Ask is deny; a pre_tool hook adds no context"},
			{Kind: sdk.KindServer, Where: layout.GeminiSettings},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Gemini", "/")
	view := layout.NewView(req, layout.Gemini)
	home := view.Path(".gemini", "gemini")
	settings := home + "/settings.json"

	skills.Project(view, out)
	for _, command := range skills.OwnCommands(view, out) {
		data, err := commandFile(out, command)
		if err != nil {
			return fmt.Errorf("%s: %w", command.ID(), err)
		}
		out.Write(home+"/commands/"+command.Name+".toml", data, command.Item)
	}
	for _, agent := range req.Agents {
		out.Write(home+"/agents/"+agentName(agent)+".md", agentFile(out, agent), agent.Item)
	}
	for _, file := range rules.Project(view, out, nil) {
		if file.NeedsSetting {
			key := []string{"context", "fileName"}
			entry := sdk.Entry{Path: settings, Format: sdk.JSON, Key: key, Element: file.Path}
			out.Entry(entry, file.Path, file.Items...)
		}
	}
	servers.Syntax{
		Open: "${", Close: "}", Expands: servers.Shell,
		Refused: []string{"NODE_OPTIONS", "NODE_PATH", "PYTHONPATH", "CLASSPATH", "LD_PRELOAD", "LD_LIBRARY_PATH"},
	}.Project(view, out, settings, "mcpServers", nil)
	for _, use := range events.InUse(req, out, Name) {
		use.Entry(out, use.Group(hooks.Timeout*1000), settings, "hooks")
	}
	return nil
}
