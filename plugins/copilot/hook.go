package copilot

import (
	"cmp"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// writeHooks writes a hook file that kit owns whole.
func writeHooks(j *projector.Job, uses []hooks.Use) error {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeoutSec"`
	}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{Version: 1, Hooks: map[string][]handler{}}
	for _, use := range uses {
		file.Hooks[use.Name] = []handler{{Type: "command", Command: use.Command, Timeout: hooks.Timeout}}
	}
	data, err := textcodec.IndentedJSON(file)
	j.Out.Write(j.HookFile(), data, hooks.Items(uses)...)
	return err
}

func decode(in sdk.HookInput, call *sdk.HookCall) error {
	var own struct {
		Parent string `json:"parent_agent_id"`
	}
	err := hooks.Read(in, &own)
	if call.Source == "new" {
		call.Source = "startup"
	}
	// A subagent has a session of its own, and its end is not that of the turn.
	call.Session = cmp.Or(own.Parent, call.Session)
	call.Skip = in.Event == sdk.Stop && call.Agent != ""
	return err
}

// encoder gives a reply both the top-level keys that the CLI reads, and the nested ones that VS Code does.
func encoder(p *profile.Profile) func(sdk.HookCall, sdk.Verdict) []byte {
	return func(call sdk.HookCall, verdict sdk.Verdict) []byte {
		reply := struct {
			hooks.Reply
			Permission       string `json:"permissionDecision,omitempty"`
			PermissionReason string `json:"permissionDecisionReason,omitempty"`
			Context          string `json:"additionalContext,omitempty"`
		}{Reply: hooks.ReplyTo(p.Hooks, call.Event, verdict), Context: verdict.Context}
		reply.Permission, reply.PermissionReason = reply.Specific.Permission, reply.Specific.PermissionReason
		if call.Event == sdk.Stop && verdict.Block {
			name := p.Hooks.Event(sdk.Stop)
			reply.Specific = hooks.Specific{Event: name, Decision: reply.Decision, Reason: reply.Reason}
		}
		return hooks.Encode(reply)
	}
}
