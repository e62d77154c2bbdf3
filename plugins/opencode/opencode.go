// Package opencode adds to the profile of opencode, or of a client that is built on it, what only those need.
package opencode

import (
	_ "embed"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// plugin stands in for a hook file, which opencode does not have. It sends what Claude Code would.
//
//go:embed plugin.js
var plugin string

// New returns the adapter for the profile of opencode or of Kilo.
func New(p *profile.Profile) *projector.Adapter {
	return &projector.Adapter{
		Profile: p, Facts: settingsQueries(p), Agent: writeAgent, Permissions: writePermissions, Hooks: writePlugin,
	}
}

// writeAgent takes an agent's name from its file, and gives it permissions in place of a list of tools.
func writeAgent(j *projector.Job, agent sdk.Agent) error {
	b := j.Profile.Agents
	agents.LoseName(j.Out, agent, b.Reserved...)
	var head projector.Header
	head.Set("description", header.Describe(agent.Item))
	head.Set("mode", "subagent")
	head.Set("model", prompt.Model(j.Out, agent.Item, agent.Model, b.Models...))
	head.Set(b.TurnsKey, agent.MaxTurns)
	if limits := permission(agents.ToolboxOf(j.Profile), j.Out, agent); limits != "" {
		head.Set(b.ToolsKey, projector.RawYAML(limits))
	}
	body := j.Defuse(agent.Item, agent.Body, b.Escape)
	return j.WriteItem(b.Folder, agents.Name(agent, b.Reserved...), agent.Item, head, body)
}
