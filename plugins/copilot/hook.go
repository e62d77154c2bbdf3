package copilot

import (
	"cmp"
	"strings"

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
		entry := handler{Type: "command", Command: use.Command, Timeout: hooks.Timeout}
		file.Hooks[use.Name] = append(file.Hooks[use.Name], entry)
	}
	data, err := textcodec.IndentedJSON(file)
	j.Out.Write(j.HookFile(), data, hooks.Items(uses)...)
	return err
}

func decode(in sdk.HookInput, call *sdk.HookCall) error {
	var own struct {
		Parent string `json:"parent_agent_id"`
		Tool   string `json:"tool_name"`
		// Some events come in this spelling, whichever name their entry has.
		Session    string `json:"sessionId"`
		Transcript string `json:"transcriptPath"`
		Agent      string `json:"agentName"`
	}
	err := hooks.Read(in, &own)
	if call.Source == "new" {
		call.Source = "startup"
	}
	// A subagent has a session of its own, and its end is not that of the turn.
	call.Session = cmp.Or(own.Parent, call.Session, own.Session)
	call.Transcript = cmp.Or(call.Transcript, own.Transcript)
	call.AgentType = cmp.Or(call.AgentType, own.Agent)
	call.Skip = in.Event == sdk.Stop && call.Agent != ""
	if strings.HasPrefix(own.Tool, "mcp_") && !strings.HasPrefix(own.Tool, "mcp__") {
		// This is how VS Code names the tool of a server.
		call.Tool, call.Readings = own.Tool, nil
		hooks.ReadServerTool(call, "mcp_%s_%s")
	}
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
		if verdict.UpdatedInput != "" {
			reply.Specific.UpdatedInput = withDescription(call, verdict.UpdatedInput)
		}
		if call.Event.IsStop() && verdict.Block {
			name := p.Hooks.Event(call.Event)
			reply.Specific = hooks.Specific{Event: name, Decision: reply.Decision, Reason: reply.Reason}
		}
		return hooks.Encode(reply)
	}
}

// withDescription keeps the description of a shell command. Copilot requires one, and Claude Code does not.
func withDescription(call sdk.HookCall, updated string) hooks.JSON {
	input, description := hooks.ObjectOf([]byte(updated)), hooks.ObjectOf(call.ToolInput)["description"]
	if call.Tool == "Bash" && input["description"] == nil && description != nil {
		input["description"] = description
	}
	return hooks.JSON(textcodec.PlainJSON(input))
}
