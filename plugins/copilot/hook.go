package copilot

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// projectHooks writes a hook file that kit owns whole. It spells events as Claude Code does, because the CLI and
// VS Code then send the same input.
func projectHooks(req *sdk.Request, out *sdk.Output, name string) error {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeoutSec"`
	}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{Version: 1, Hooks: map[string][]handler{}}
	var items []sdk.Item
	for _, use := range hooks.ClaudeEvents.InUse(req, out, Name) {
		file.Hooks[use.Name] = []handler{{Type: "command", Command: use.Command, Timeout: hooks.Timeout}}
		items = append(items, use.Items...)
	}
	if len(items) == 0 {
		return nil
	}
	data, err := json.MarshalIndent(file, "", "  ")
	out.Write(name, append(data, '\n'), items...)
	return err
}

// hookTools are the names that the CLI does not translate itself, and those of VS Code.
var hookTools = []agents.Tool{
	{Claude: "Bash", Native: "bash"}, {Claude: "Bash", Native: "powershell"},
	{Claude: "Bash", Native: "run_in_terminal"},
	{Claude: "Read", Native: "view"}, {Claude: "Read", Native: "read_file"},
	{Claude: "Write", Native: "create"}, {Claude: "Write", Native: "create_file"},
	{Claude: "Edit", Native: "edit"}, {Claude: "Edit", Native: "replace_string_in_file"},
	{Claude: "Edit", Native: "multi_replace_string_in_file"}, {Claude: "Edit", Native: "insert_edit_into_file"},
	{Claude: "Glob", Native: "file_search"}, {Claude: "Grep", Native: "grep_search"},
	{Claude: "WebFetch", Native: "web_fetch"}, {Claude: "WebFetch", Native: "fetch_webpage"},
	{Claude: "Task", Native: "task"}, {Claude: "Task", Native: "Agent"}, {Claude: "Task", Native: "runSubagent"},
}

// maxWords bounds the ways to split a tool's name.
const maxWords = 32

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	var own struct {
		Result json.RawMessage `json:"tool_result"`
		Parent string          `json:"parent_agent_id"`
	}
	call, err := hooks.Decode(in, &own)
	if call.Source == "new" {
		call.Source = "startup"
	}
	if own.Result != nil {
		call.ToolResponse = own.Result
	}
	// A subagent has a session of its own, and its end is not that of the turn.
	call.Session = cmp.Or(own.Parent, call.Session)
	call.Skip = in.Event == sdk.Stop && call.Agent != ""
	// Only a server's tool has a hyphen, as in SERVER-TOOL. Either name may have hyphens of its own, so each split
	// is a possible reading. They are more common in servers' names, so the longest server name comes first.
	if words := strings.SplitN(call.Tool, "-", maxWords); len(words) > 1 {
		for i := len(words) - 1; i > 0; i-- {
			server, tool := strings.Join(words[:i], "-"), strings.Join(words[i:], "-")
			call.Readings = append(call.Readings, "mcp__"+server+"__"+tool)
		}
		call.Tool = call.Readings[0]
	}
	hooks.Translate(&call, hookTools...)
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
// The CLI reads top-level keys and VS Code nested ones, so a reply has both.
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CanAsk)
	reply := struct {
		hooks.Reply
		Permission       string `json:"permissionDecision,omitempty"`
		PermissionReason string `json:"permissionDecisionReason,omitempty"`
		Context          string `json:"additionalContext,omitempty"`
	}{Reply: hooks.Claude(call.Event, verdict), Context: verdict.Context}
	reply.Permission, reply.PermissionReason = reply.Specific.Permission, reply.Specific.PermissionReason
	if call.Event == sdk.Stop && verdict.Block {
		reply.Specific = hooks.Specific{Event: hooks.ClaudeEvents.Stop, Decision: reply.Decision, Reason: reply.Reason}
	}
	return hooks.Encode(reply), nil
}
