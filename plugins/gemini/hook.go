package gemini

import (
	"strings"

	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

func decode(in sdk.HookInput, call *sdk.HookCall) error {
	var own struct {
		MCP struct {
			Server string `json:"server_name"`
			Tool   string `json:"tool_name"`
		} `json:"mcp_context"`
	}
	err := hooks.Read(in, &own)
	call.Prompt = typed(call.Prompt)
	if call.NotificationType == "ToolPermission" {
		call.NotificationType = "permission_prompt"
	}
	if own.MCP.Server != "" {
		call.Tool, call.Readings = "mcp__"+own.MCP.Server+"__"+own.MCP.Tool, nil
	}
	return err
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
