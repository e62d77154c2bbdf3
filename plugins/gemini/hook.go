package gemini

import (
	"strings"

	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

var events = hooks.Events{
	SessionStart: "SessionStart", Prompt: "BeforeAgent", PreTool: "BeforeTool", PostTool: "AfterTool",
	Stop: "AfterAgent",
}

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	var own struct {
		Response string `json:"prompt_response"`
		MCP      struct {
			Server string `json:"server_name"`
			Tool   string `json:"tool_name"`
		} `json:"mcp_context"`
	}
	call, err := hooks.Decode(in, &own)
	call.LastMessage = own.Response
	call.Prompt = typed(call.Prompt)
	if own.MCP.Server != "" {
		call.Tool = "mcp__" + own.MCP.Server + "__" + own.MCP.Tool
	}
	hooks.Translate(&call, tools...)
	return call, err
}

// typed removes what a session-start hook had Gemini put before the person's text.
// Gemini escapes angle brackets in there, so the first closing tag is the real one.
func typed(prompt string) string {
	for strings.HasPrefix(prompt, "<hook_context>") {
		_, after, _ := strings.Cut(prompt, "</hook_context>")
		prompt = strings.TrimLeft(after, "\r\n")
	}
	return prompt
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	return hooks.Encode(hooks.Flat(events.Name(call.Event), verdict)), nil
}
