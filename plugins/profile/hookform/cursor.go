package hookform

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// These events of Cursor's are about one kind of tool, or come before the end of a turn.
const (
	beforeShell   = "beforeShellExecution"
	afterShell    = "afterShellExecution"
	beforeServer  = "beforeMCPExecution"
	afterServer   = "afterMCPExecution"
	beforeRead    = "beforeReadFile"
	afterEdit     = "afterFileEdit"
	afterResponse = "afterAgentResponse"
)

var cursor = Form{
	Adapter: "cursor", Flat: true, FindsScripts: true,
	OwnKeys: []string{"loop_limit", "failClosed"},
	Events: []Event{
		{Name: "sessionStart", As: sdk.SessionStart}, {Name: "beforeSubmitPrompt", As: sdk.Prompt},
		{Name: "preToolUse", As: sdk.PreTool}, {Name: "postToolUse", As: sdk.PostTool},
		{Name: "postToolUseFailure", As: sdk.ToolFailure}, {Name: "stop", As: sdk.Stop},
		{Name: "subagentStart", As: sdk.SubagentStart, Lacks: "they cannot keep a subagent from starting"},
		{Name: "subagentStop", As: sdk.SubagentStop},
		{Name: "preCompact", As: sdk.PreCompact}, {Name: "sessionEnd", As: sdk.SessionEnd},
		{Name: beforeShell, As: sdk.PreTool, Tools: []string{"Bash"}},
		{Name: afterShell, As: sdk.PostTool, Tools: []string{"Bash"}},
		{Name: beforeServer, As: sdk.PreTool, Tools: []string{"^mcp__"}},
		{Name: afterServer, As: sdk.PostTool, Tools: []string{"^mcp__"}},
		{Name: beforeRead, As: sdk.PreTool, Tools: []string{"Read"}},
		{Name: afterEdit, As: sdk.PostTool, Tools: []string{"Edit", "Write"}},
		{
			Name: afterResponse, As: sdk.Stop, Leads: true,
			Lacks: "they run at the end of a turn, where Cursor and Copilot do not send the response's text",
		},
	},
	pattern: "(?:%s)", serverTool: "MCP:TOOL",
	tools: profile.Tools{{Claude: "Bash", Native: "Shell"}, {Claude: "Edit", Native: "Write"}},
	variables: func(s Setting) map[string]string {
		return map[string]string{"CURSOR_PLUGIN_ROOT": s.Root, "CURSOR_PROJECT_DIR": s.Project}
	},
	subjects: cursorSubjects, input: cursorInput, answer: cursorAnswer,
}

func cursorSubjects(f *Form, c Call) []string {
	switch {
	case c.Name == beforeShell || c.Name == afterShell:
		if command := hooks.ObjectOf(c.ToolInput).Text("command"); command != "" {
			return []string{command}
		}
		return nil
	case c.SentTool != "":
		return []string{c.SentTool}
	case c.Event.HasTool() || c.Event == sdk.SubagentStart || c.Event == sdk.SubagentStop:
		return f.usualSubjects(c)
	}
	return nil
}

func cursorInput(f *Form, c Call) any {
	isUsual := c.Name == f.Names(c.Event)[0]
	input := hooks.ObjectOf(c.Sent)
	if c.Sent == nil {
		input = cursorUsualInput(f, c)
	}
	input.Set("hook_event_name", c.Name)
	if isUsual {
		return input
	}
	arguments := f.toolInput(c)
	file := arguments.Text("file_path")
	if file != "" && !filepath.IsAbs(file) {
		file = filepath.Join(cmp.Or(c.Dir, c.Project), file)
	}
	for _, key := range []string{"tool_name", "tool_input", "tool_output"} {
		delete(input, key)
	}
	switch c.Name {
	case beforeShell, afterShell:
		input.Set("command", arguments.Text("command"))
	case beforeServer, afterServer:
		_, tool, _ := ServerTool(c.Tool)
		input.Set("tool_name", tool)
		input.Set("tool_input", string(textcodec.PlainJSON(arguments)))
	case beforeRead:
		input.Set("file_path", file)
		input.Set("content", textOfFile(file))
		input.Set("attachments", []string{})
	case afterEdit:
		after := cmp.Or(arguments.Text("new_string"), arguments.Text("content"))
		input.Set("file_path", file)
		input.Set("edits", []map[string]string{{"old_string": arguments.Text("old_string"), "new_string": after}})
	case afterResponse:
		input.Set("text", c.LastMessage)
	}
	switch c.Name {
	case afterShell:
		input.Set("output", responseText(c.ToolResponse))
	case afterServer:
		input.Set("result_json", string(c.ToolResponse))
	}
	return input
}

// cursorUsualInput renames the fields of Claude Code's input, and adds those that Cursor has besides.
func cursorUsualInput(f *Form, c Call) hooks.Object {
	input := withNativeKeys(c.Standard, []key{
		{"agent_id", "subagent_id"}, {"agent_type", "subagent_type"}, {"error", "error_message"},
		{"last_assistant_message", "summary"},
	})
	input.Set("conversation_id", c.Session)
	input.Set("generation_id", "")
	input.Set("workspace_roots", []string{c.Project})
	if c.Event.HasTool() {
		input.Set("tool_name", f.toolNames(c)[0])
	}
	switch c.Event {
	case sdk.Prompt:
		input.Set("attachments", []string{})
	case sdk.PostTool:
		delete(input, "tool_response")
		input.Set("tool_output", string(c.ToolResponse))
	case sdk.Stop, sdk.SubagentStop:
		input.Set("status", "completed")
		input.Set("loop_count", c.Blocks)
	case sdk.SessionEnd:
		input.Set("reason", "user_close")
		if c.Reason == "other" {
			input.Set("reason", "completed")
		}
	}
	return input
}

// textOfFile returns what a tool is about to read, or "" for what is no ordinary file or is very large.
func textOfFile(name string) string {
	const largest = 16 << 20
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := os.ReadFile(name) // The tool itself reports a file that cannot be read.
	return string(data)
}

func cursorAnswer(f *Form, c Call, o Outcome) Outcome {
	var said struct {
		hooks.Reply
		Permission  string     `json:"permission"`
		ForUser     string     `json:"user_message"`
		ForAgent    string     `json:"agent_message"`
		OldForUser  string     `json:"userMessage"`
		OldForAgent string     `json:"agentMessage"`
		Followup    string     `json:"followup_message"`
		Context     string     `json:"additional_context"`
		Input       hooks.JSON `json:"updated_input"`
	}
	isJSON := readObject(o.Stdout, &said)
	forUser := cmp.Or(said.ForUser, said.OldForUser)
	reason := cmp.Or(said.ForAgent, said.OldForAgent, forUser, said.Specific.PermissionReason, said.Reason)
	isGuard := c.Event.IsGuard()
	switch {
	case o.Status == Blocking && isGuard && isJSON:
		return refuse(cmp.Or(reason, o.Stderr))
	case o.Status == Blocking && isGuard:
		return refuse(cmp.Or(o.Stdout, o.Stderr))
	case o.Status != 0:
		return Outcome{Status: 1, Stderr: o.Stderr}
	case !isJSON && o.Stdout != "" && c.Event == sdk.PreTool:
		return refuse("A hook's answer is no JSON, which Cursor takes for a refusal: " + o.Stdout)
	case c.Name == afterResponse || c.Name == afterShell || c.Name == afterServer || c.Name == afterEdit:
		// Cursor reads no answer to these.
		return Outcome{}
	}
	reply := said.Reply
	specific := &reply.Specific
	specific.Context = cmp.Or(said.Context, specific.Context)
	specific.Permission = cmp.Or(said.Permission, specific.Permission)
	if isGuard {
		specific.PermissionReason = reason
	}
	if input := cmp.Or(said.Input, specific.UpdatedInput); input != "" {
		specific.UpdatedInput = f.merged(c, input)
	}
	switch {
	case c.Event.IsStop() && said.Followup != "":
		reply.Decision, reply.Reason = "block", said.Followup
	case c.Event == sdk.PreCompact:
		reply.Notice = hooks.Join(reply.Notice, forUser)
	case c.Event == sdk.SubagentStart && said.Permission == "deny":
		reply.Notice = hooks.Join("kit: a hook objects to this subagent, which kit cannot keep from starting.", reason)
	}
	reply.Notice = hooks.Join(reply.Notice, Unheeded([]byte(o.Stdout), "env", "updated_mcp_tool_output"))
	return say(reply)
}
