package agents

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// WithoutManual takes out the agents that only a person may start in the client that they were written for,
// unless that is the adapter's. In any other client the model would start them. It returns a loss for each.
func WithoutManual(adapter string, all []sdk.Agent) (kept []sdk.Agent, losses []sdk.Loss) {
	kept = slices.DeleteFunc(slices.Clone(all), func(agent sdk.Agent) bool {
		if isManualFor(agent, adapter) {
			return false
		}
		for other := range agent.Settings {
			if isManualFor(agent, other) {
				const why = "only a person may start the agent, and this client's model could"
				losses = append(losses, sdk.Loss{Item: agent.ID(), What: sdk.WholeItem, Why: why})
				return true
			}
		}
		return false
	})
	return kept, losses
}

func isManualFor(agent sdk.Agent, adapter string) bool {
	client := clients.Named(adapter)
	if client == nil || client.Agents == nil || client.Agents.ManualKeys == nil {
		return false
	}
	settings, _ := textcodec.As[map[string]json.RawMessage]([]byte(agent.Settings[adapter]))
	return slices.ContainsFunc(client.Agents.ManualKeys, func(field profile.Field) bool {
		return bytes.Equal(settings[field.Key], textcodec.PlainJSON(field.Value))
	})
}
