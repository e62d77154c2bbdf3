package hookform

import (
	"cmp"
	"strings"
	"time"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

var gemini = Form{
	Adapter: "gemini", Grouped: true, Bash: true,
	Events: []Event{
		{Name: "SessionStart", As: sdk.SessionStart}, {Name: "BeforeAgent", As: sdk.Prompt},
		{Name: "BeforeTool", As: sdk.PreTool}, {Name: "AfterTool", As: sdk.PostTool},
		{Name: "AfterAgent", As: sdk.Stop}, {Name: "PreCompress", As: sdk.PreCompact},
		{Name: "Notification", As: sdk.Notification}, {Name: "SessionEnd", As: sdk.SessionEnd},
	},
	pattern: "(?:%s)", serverTool: "mcp_SERVER_TOOL",
	tools: profile.Tools{
		{Claude: "Read", Native: "read_file"}, {Claude: "Write", Native: "write_file"},
		{Claude: "Edit", Native: "replace"}, {Claude: "Glob", Native: "glob"},
		{Claude: "Glob", Native: "list_directory"}, {Claude: "Grep", Native: "grep_search"},
		{Claude: "Grep", Native: "search_file_content"}, {Claude: "Bash", Native: "run_shell_command"},
		{Claude: "WebFetch", Native: "web_fetch"}, {Claude: "WebSearch", Native: "google_web_search"},
		{Claude: "Task", Native: "invoke_agent"}, {Claude: "Skill", Native: "activate_skill"},
		{Claude: "TodoWrite", Native: "write_todos"}, {Claude: "AskUserQuestion", Native: "ask_user"},
	},
	keys: []key{{"subagent_type", "agent_name"}},
	variables: func(s Setting) map[string]string {
		return map[string]string{"GEMINI_PROJECT_DIR": s.Project, "GEMINI_CWD": s.Project}
	},
	subjects: geminiSubjects, input: geminiInput, answer: geminiAnswer,
}

func geminiSubjects(f *Form, c Call) []string {
	switch {
	case c.Event == sdk.SessionEnd:
		return []string{c.Reason, geminiReason(c)}
	case c.Event == sdk.Notification:
		return nil
	case c.SentTool != "":
		return []string{c.SentTool}
	}
	return f.usualSubjects(c)
}

func geminiReason(c Call) string {
	return strings.TrimPrefix(cmp.Or(c.Reason, "other"), "prompt_input_")
}

func geminiInput(f *Form, c Call) any {
	if c.Sent != nil {
		return hooks.ObjectOf(c.Sent)
	}
	input := hooks.ObjectOf(c.Standard)
	input.Set("hook_event_name", c.Name)
	input.Set("timestamp", time.Now().UTC().Format(time.RFC3339))
	if c.Event.HasTool() {
		input.Set("tool_name", f.toolNames(c)[0])
		input.Set("tool_input", f.toolInput(c))
	}
	if server, tool, ok := ServerTool(c.Tool); ok {
		input.Set("mcp_context", map[string]string{"server_name": server, "tool_name": tool})
	}
	switch {
	case c.Event == sdk.PostTool:
		text := responseText(c.ToolResponse)
		input.Set("tool_response", map[string]string{"llmContent": text, "returnDisplay": text})
	case c.Event == sdk.Stop:
		input.Set("prompt", c.Prompt)
		input.Set("prompt_response", c.LastMessage)
	case c.Event == sdk.SessionEnd:
		input.Set("reason", geminiReason(c))
	case c.NotificationType == "permission_prompt":
		input.Set("notification_type", "ToolPermission")
	}
	return input
}

func geminiAnswer(f *Form, c Call, o Outcome) Outcome {
	var said hooks.Reply
	text := cmp.Or(o.Stdout, o.Stderr)
	isAdvice := !c.Event.CanBlock() || c.Event == sdk.PreCompact
	isJSON := readObject(text, &said)
	switch {
	case isJSON:
	case o.Status == 0:
		// Gemini shows plain text to the person, and never to the model.
		return say(hooks.Reply{Notice: o.Stdout})
	case o.Status == 1 || text == "" || isAdvice:
		return Outcome{Status: 1, Stderr: text}
	default:
		return refuse(text)
	}
	if isAdvice {
		said.Decision = ""
	}
	if said.Decision == "ask" {
		said.Specific.Permission, said.Specific.PermissionReason = "ask", said.Reason
	}
	if said.Specific.ToolInput != "" {
		said.Specific.UpdatedInput = f.merged(c, said.Specific.ToolInput)
	}
	specific := hooks.ObjectOf([]byte(text))["hookSpecificOutput"]
	said.Notice = hooks.Join(said.Notice, Unheeded(specific, "tailToolCallRequest", "clearContext"))
	return say(said)
}
