// Package codex is the adapter for OpenAI's Codex CLI.
package codex

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/internal/skills"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "codex-local"

// Adapter writes for Codex.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Codex", Version: "1.0.0",
		Proof:   "run: Codex CLI 0.177.4",
		Usage:   "$NAME",
		Markers: []string{".codex"},
		Roots:   []sdk.Root{{Name: "codex", Home: ".codex", Env: "CODEX_HOME"}, layout.SharedRoot()},
		Facts:   layout.Facts(sdk.FactQuery{Scope: sdk.ScopeUser, Path: "codex/" + layout.OverrideFile}),
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".agents/skills", Limits: "No inline shell or allowed-tools"},
			{
				Kind: sdk.KindCommand, Where: ".codex/skills",
				Limits: "Invoked as $NAME; arguments, files and shell are put into words",
			},
			{
				Kind: sdk.KindAgent, Where: ".codex/agents",
				Limits: "A limit on tools is requested, not enforced; no max-turns",
			},
			{
				Kind: sdk.KindRule, Where: "AGENTS.md",
				Limits: "Rules for some paths, and the longest past 32 KiB, become pointers",
			},
			{Kind: sdk.KindHook, Where: ".codex/hooks.json", Limits: "Each needs approval in Codex; ask is deny"},
			{
				Kind: sdk.KindServer, Where: ".codex/config.toml",
				Limits: "No SSE; no variable in a URL; a header is a whole variable or a bearer token",
			},
		},
	}
}

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	req = prompt.ExplainNames(req, "Codex", "$")
	view := layout.NewView(req, layout.Codex)
	home := view.Path(".codex", "codex")
	config := home + "/config.toml"

	skills.Project(view, out)
	if len(req.Skills) > 0 {
		// By default the model sees only names, and so cannot tell when a skill applies.
		key := []string{"features", "omit_skill_descriptions"}
		out.Entry(sdk.Entry{Path: config, Format: sdk.TOML, Key: key, Default: true}, false)
	}
	skills.Commands(view, out, nil)
	for _, agent := range req.Agents {
		if err := projectAgent(out, home+"/agents/"+agent.Name+".toml", agent); err != nil {
			return fmt.Errorf("%s: %w", agent.ID(), err)
		}
	}
	projectRules(view, out)
	for _, server := range req.Servers {
		projectServer(out, config, server)
	}
	for _, use := range hooks.ClaudeEvents.InUse(req, out, Name) {
		use.Entry(out, use.Group(0), home+"/hooks.json", "hooks")
	}
	return nil
}

// agentFile has every key that is safe to write: Codex drops an agent over an unknown one.
type agentFile struct {
	Name         string   `toml:"name" json:"-"`
	Description  string   `toml:"description" json:"-"`
	Model        string   `toml:"model,omitempty" json:"model"`
	Effort       string   `toml:"model_reasoning_effort,omitempty" json:"model_reasoning_effort"`
	Sandbox      string   `toml:"sandbox_mode,omitempty" json:"sandbox_mode"`
	Nicknames    []string `toml:"nickname_candidates,omitempty" json:"nickname_candidates"`
	Instructions string   `toml:"developer_instructions,multiline" json:"-"`
}

func projectAgent(out *sdk.Output, name string, agent sdk.Agent) error {
	file := agentFile{
		Name:         agent.Name,
		Description:  header.Describe(agent.Item),
		Model:        prompt.Model(out, agent.Item, agent.Model, "gpt-", "codex-", "o3", "o4"),
		Instructions: agents.Prompt(agent, agents.PromptWithLimits(out, agent)) + "\n",
	}
	if agents.ReadOnly(agent) {
		file.Sandbox = "read-only"
	}
	agents.LoseTurns(out, agent)
	settings := map[string]json.RawMessage{}
	header.Settings(out, agent.Item, Name, func(key string, value json.RawMessage) { settings[key] = value },
		header.Key{Name: "model", Valid: header.Is[string]},
		header.Key{Name: "model_reasoning_effort", Valid: header.Is[string]},
		header.Key{Name: "sandbox_mode", Valid: header.Is[string]},
		header.Key{Name: "nickname_candidates", Valid: header.Is[[]string]},
	)
	if len(settings) > 0 {
		if err := json.Unmarshal(hooks.JSON(settings), &file); err != nil {
			return err
		}
	}
	data, err := toml.Marshal(file)
	out.Write(name, data, agent.Item)
	return err
}

func projectRules(view layout.View, out *sdk.Output) {
	for _, file := range rules.Project(view, out, nil) {
		if view.User() {
			continue
		}
		if file.Size > rules.CodexBudget {
			// The limit is a power of two, so that the value seldom changes and nested files have room too.
			limit := 1 << bits.Len(uint(file.Size+rules.CodexBudget/2))
			key := []string{"project_doc_max_bytes"}
			entry := sdk.Entry{Path: layout.CodexConfig, Format: sdk.TOML, Key: key, Default: true}
			out.Entry(entry, limit, file.Items...)
		}
		if hidden := view.CodexFallbacks(); file.Path == layout.AgentsFile && len(hidden) > 0 {
			// Codex read these for as long as there was no AGENTS.md.
			text := "Before you start on any task, read the first of these files that exists, and follow it: `" +
				strings.Join(hidden, "`, `") + "`.\n"
			out.Block(file.Path, "codex-fallback", text, file.Items...)
		}
	}
}
