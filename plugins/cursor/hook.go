package cursor

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

// loopLimit is how often a stop hook may continue one conversation. A single flow would use up Cursor's default
// of five, and kit has its own guard against endless loops.
const loopLimit = 100

func writeHooks(j *projector.Job, uses []hooks.Use) error {
	j.Require(j.HookFile(), j.Profile.Hooks.Requires)
	for _, use := range uses {
		entry := j.Profile.Hooks.Entry
		if use.Event.IsStop() {
			entry = append(slices.Clip(entry), profile.Field{Key: "loop_limit", Value: loopLimit})
		}
		j.WriteHook(use, entry)
	}
	return nil
}

func decode(in sdk.HookInput, call *sdk.HookCall) error {
	var own struct {
		Roots  []string `json:"workspace_roots"`
		Status string   `json:"status"`
		Loops  int      `json:"loop_count"`
	}
	err := hooks.Read(in, &own)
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
	// A turn that the person broke off, or that failed, is not to be resumed.
	call.Skip = in.Event.IsStop() && (own.Status == "aborted" || own.Status == "error")
	if tool, ok := strings.CutPrefix(call.Tool, "MCP:"); ok {
		// Cursor does not say which server it is.
		call.Tool = "mcp____" + tool
	}
	return err
}

func encode(call sdk.HookCall, verdict sdk.Verdict) []byte {
	var reply struct {
		Permission string     `json:"permission,omitempty"`
		Continue   *bool      `json:"continue,omitempty"`
		ForUser    string     `json:"user_message,omitempty"`
		ForAgent   string     `json:"agent_message,omitempty"`
		Followup   string     `json:"followup_message,omitempty"`
		Context    string     `json:"additional_context,omitempty"`
		Input      hooks.JSON `json:"updated_input,omitempty"`
	}
	switch {
	case call.Event == sdk.PreCompact:
		reply.ForUser = verdict.Notice
	case !verdict.Block || call.Event == sdk.PostTool:
		reply.Context = hooks.Join(verdict.Reason, verdict.Context)
		reply.Input = hooks.JSON(verdict.UpdatedInput)
		if call.Event == sdk.SessionStart || call.Event.IsGuard() {
			reply.ForUser = verdict.Notice
		}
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
	return hooks.Encode(reply)
}

// maxContext is the length past which Cursor drops context altogether.
const maxContext = 10_000
