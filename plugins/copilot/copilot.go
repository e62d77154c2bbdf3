// Package copilot adds to the profile of GitHub Copilot what only its CLI, VS Code and the cloud agent need.
package copilot

import (
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

// maxPrompt is the documented length of an agent's body, in characters.
const maxPrompt = 30_000

// New returns the adapter for Copilot's profile.
func New(p *profile.Profile) *projector.Adapter {
	return &projector.Adapter{
		Profile: p, Agent: writeAgent, Hooks: writeHooks,
		Decode: decode, Encode: encoder(p), Examined: examined(), Check: check,
	}
}

func writeAgent(j *projector.Job, agent sdk.Agent) error {
	if header.Shorten(agent.Body, maxPrompt) != agent.Body {
		j.Out.Lose(agent.Item, "the agent outside Copilot CLI", "GitHub allows an agent's prompt 30,000 characters")
	}
	return j.WriteAgent(agent)
}
