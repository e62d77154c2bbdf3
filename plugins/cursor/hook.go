package cursor

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

var events = hooks.Events{
	SessionStart: "sessionStart", Prompt: "beforeSubmitPrompt", PreTool: "preToolUse", PostTool: "postToolUse",
	Stop: "stop",
}

// loopLimit is how often a stop hook may continue one conversation. A single flow would use up Cursor's default
// of five, and kit has its own guard against endless loops.
const loopLimit = 100

func projectHooks(req *sdk.Request, out *sdk.Output, file string) {
	uses := events.InUse(req, out, Name)
	if len(uses) > 0 {
		out.Entry(sdk.Entry{Path: file, Format: sdk.JSON, Key: []string{"version"}, Default: true, Header: true}, 1)
	}
	for _, use := range uses {
		entry := struct {
			Command   string `json:"command"`
			Timeout   int    `json:"timeout"`
			LoopLimit int    `json:"loop_limit,omitempty"`
		}{Command: use.Command, Timeout: hooks.Timeout}
		if use.Event == sdk.Stop {
			entry.LoopLimit = loopLimit
		}
		use.Entry(out, entry, file, "hooks")
	}
	hooks.Lose(req, out, sdk.Prompt, "context from a prompt hook",
		"Cursor lets that hook only allow or refuse the prompt")
}

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	var own struct {
		Conversation string          `json:"conversation_id"`
		Roots        []string        `json:"workspace_roots"`
		Status       string          `json:"status"`
		Loops        int             `json:"loop_count"`
		Output       json.RawMessage `json:"tool_output"`
	}
	call, err := hooks.Decode(in, &own)
	call.Session = cmp.Or(own.Conversation, call.Session)
	if call.Dir == "" && len(own.Roots) > 0 {
		call.Dir = own.Roots[0]
		// On Windows a root is written as in a URI: "/c:/work".
		if len(call.Dir) > 2 && call.Dir[0] == '/' && call.Dir[2] == ':' {
			call.Dir = call.Dir[1:]
		}
	}
	if in.Event == sdk.SessionStart {
		call.Source = "startup"
	}
	call.Continued = own.Loops > 0
	call.ToolResponse = own.Output
	// A turn that the person broke off, or that failed, is not to be resumed.
	call.Skip = in.Event == sdk.Stop && (own.Status == "aborted" || own.Status == "error")
	if tool, ok := strings.CutPrefix(call.Tool, "MCP:"); ok {
		// Cursor does not say which server it is.
		call.Tool = "mcp____" + tool
	}
	hooks.Translate(&call, agents.Tool{Claude: "Bash", Native: "Shell"}, agents.Tool{Claude: "Edit", Native: "Delete"})
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	var reply struct {
		Permission string `json:"permission,omitempty"`
		Continue   *bool  `json:"continue,omitempty"`
		ForUser    string `json:"user_message,omitempty"`
		ForAgent   string `json:"agent_message,omitempty"`
		Followup   string `json:"followup_message,omitempty"`
		Context    string `json:"additional_context,omitempty"`
	}
	switch {
	case call.Event == sdk.SessionStart || call.Event == sdk.PostTool:
		reply.Context = hooks.Join(verdict.Reason, verdict.Context)
	case !verdict.Block:
	case call.Event == sdk.Prompt:
		reply.Continue = new(false)
		reply.ForUser = verdict.Reason
	case call.Event == sdk.PreTool:
		reply.Permission = "deny"
		reply.ForUser = verdict.Reason
		reply.ForAgent = hooks.Join(verdict.Reason, verdict.Context)
	default:
		reply.Followup = verdict.Reason
	}
	reply.Context = header.Shorten(reply.Context, maxContext)
	return hooks.Encode(reply), nil
}

// maxContext is the length past which Cursor drops context altogether.
const maxContext = 10_000
