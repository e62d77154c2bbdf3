package hookform

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// Copilot takes each event under two names. The spelling of the name picks the spelling of the input.
var copilot = Form{
	Adapter: "copilot", Flat: true, Grouped: true, Bash: true, InOrder: true, Timeout: 30,
	FindsScripts: true, StartsInPlugin: true, QualifiesAgents: true,
	OwnKeys: []string{"bash", "powershell", "exec", "timeoutSec"},
	Events: []Event{
		{Name: "sessionStart", As: sdk.SessionStart}, {Name: "SessionStart", As: sdk.SessionStart},
		{Name: "userPromptSubmitted", As: sdk.Prompt}, {Name: "UserPromptSubmit", As: sdk.Prompt},
		{Name: "preToolUse", As: sdk.PreTool}, {Name: "PreToolUse", As: sdk.PreTool},
		{Name: "postToolUse", As: sdk.PostTool}, {Name: "PostToolUse", As: sdk.PostTool},
		{Name: "postToolUseFailure", As: sdk.ToolFailure}, {Name: "PostToolUseFailure", As: sdk.ToolFailure},
		{Name: "agentStop", As: sdk.Stop}, {Name: "Stop", As: sdk.Stop},
		{Name: "subagentStart", As: sdk.SubagentStart}, {Name: "SubagentStart", As: sdk.SubagentStart},
		{Name: "subagentStop", As: sdk.SubagentStop}, {Name: "SubagentStop", As: sdk.SubagentStop},
		{Name: "preCompact", As: sdk.PreCompact}, {Name: "PreCompact", As: sdk.PreCompact},
		{Name: "notification", As: sdk.Notification}, {Name: "Notification", As: sdk.Notification},
		{Name: "sessionEnd", As: sdk.SessionEnd}, {Name: "SessionEnd", As: sdk.SessionEnd},
	},
	pattern: "^(?:%s)$", serverTool: "SERVER-TOOL",
	tools: profile.Tools{
		{Claude: "Bash", Native: "bash"}, {Claude: "Read", Native: "view"}, {Claude: "Write", Native: "create"},
		{Claude: "Edit", Native: "edit"}, {Claude: "Grep", Native: "grep"}, {Claude: "Glob", Native: "glob"},
		{Claude: "WebFetch", Native: "web_fetch"}, {Claude: "WebSearch", Native: "web_search"},
		{Claude: "Task", Native: "task"}, {Claude: "Skill", Native: "skill"},
		{Claude: "TodoWrite", Native: "update_todo"}, {Claude: "AskUserQuestion", Native: "ask_user"},
	},
	keys: []key{
		{"file_path", "path"}, {"content", "file_text"}, {"old_string", "old_str"}, {"new_string", "new_str"},
		{"subagent_type", "agent_type"},
	},
	variables: func(s Setting) map[string]string {
		return map[string]string{
			"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": s.Project, "COPILOT_PLUGIN_ROOT": s.Root,
			"COPILOT_PLUGIN_DATA": s.Data, "PLUGIN_ROOT": s.Root,
		}
	},
	subjects: copilotSubjects, input: copilotInput, answer: copilotAnswer,
}

func isCamelCase(c Call) bool { return unicode.IsLower(rune(c.Name[0])) }

func copilotSubjects(f *Form, c Call) []string {
	switch {
	case c.Event == sdk.SessionStart || c.Event == sdk.SessionEnd:
		return nil
	case c.Event.HasTool() && !isCamelCase(c):
		return append(f.toolNames(c), c.Tool, copilotTool(f, c))
	}
	return f.usualSubjects(c)
}

// copilotTool is the tool's name in the input that is spelled as Claude Code's.
func copilotTool(f *Form, c Call) string {
	if _, _, ok := ServerTool(c.Tool); ok {
		return f.toolNames(c)[0]
	}
	if c.Tool == "Task" {
		return "Agent"
	}
	return c.Tool
}

// copilotCamelCase is the input of an event whose name starts in lower case.
type copilotCamelCase struct {
	Session          string         `json:"sessionId"`
	Timestamp        int64          `json:"timestamp"`
	Dir              string         `json:"cwd"`
	Transcript       string         `json:"transcriptPath,omitempty"`
	Source           string         `json:"source,omitempty"`
	InitialPrompt    string         `json:"initialPrompt,omitempty"`
	Prompt           string         `json:"prompt,omitempty"`
	Tool             string         `json:"toolName,omitempty"`
	ToolInput        hooks.Object   `json:"toolArgs,omitzero"`
	ToolResult       *copilotResult `json:"toolResult,omitempty"`
	Error            string         `json:"error,omitempty"`
	Agent            string         `json:"agentId,omitempty"`
	AgentType        string         `json:"agentType,omitempty"`
	AgentName        string         `json:"agentName,omitempty"`
	Response         string         `json:"response,omitempty"`
	StopReason       string         `json:"stopReason,omitempty"`
	Continued        *bool          `json:"stop_hook_active,omitempty"`
	Trigger          string         `json:"trigger,omitempty"`
	Instructions     string         `json:"customInstructions,omitempty"`
	Reason           string         `json:"reason,omitempty"`
	Message          string         `json:"message,omitempty"`
	Title            string         `json:"title,omitempty"`
	NotificationType string         `json:"notification_type,omitempty"`
	Event            string         `json:"hook_event_name,omitempty"`
}

type copilotResult struct {
	Type string `json:"resultType"`
	Text string `json:"textResultForLlm"`
}

func copilotInput(f *Form, c Call) any {
	if !isCamelCase(c) {
		return copilotSnakeCase(f, c)
	}
	input := copilotCamelCase{
		Session: c.Session, Timestamp: time.Now().UnixMilli(), Dir: cmp.Or(c.Dir, c.Project), Transcript: c.Transcript,
		Prompt: c.Prompt, Error: c.Error, Agent: c.Agent, AgentType: c.AgentType, AgentName: c.AgentType,
		Trigger: c.Trigger, Instructions: c.Instructions,
		Message: c.Message, Title: c.Title, NotificationType: c.NotificationType,
	}
	if c.Event.HasTool() {
		input.Tool, input.ToolInput = f.toolNames(c)[0], f.toolInput(c)
	}
	switch c.Event {
	case sdk.SessionStart:
		input.Source, input.InitialPrompt = copilotSource(c), hooks.ObjectOf(c.Sent).Text("initial_prompt")
	case sdk.PostTool:
		input.ToolResult = &copilotResult{Type: "success", Text: responseText(c.ToolResponse)}
	case sdk.Stop, sdk.SubagentStop:
		input.StopReason, input.Continued, input.Response = "end_turn", &c.Continued, c.LastMessage
	case sdk.SessionEnd:
		input.Reason = copilotReason(c)
	case sdk.Notification:
		input.Event = "Notification"
	}
	return input
}

func copilotSnakeCase(f *Form, c Call) hooks.Object {
	if c.Sent != nil {
		return hooks.ObjectOf(c.Sent)
	}
	input := hooks.ObjectOf(c.Standard)
	input.Set("timestamp", time.Now().UTC().Format(time.RFC3339))
	if c.Event.HasTool() {
		input.Set("tool_name", copilotTool(f, c))
		input.Set("tool_input", f.toolInput(c))
	}
	switch c.Event {
	case sdk.SessionStart:
		input.Set("source", copilotSource(c))
	case sdk.PostTool:
		text := responseText(c.ToolResponse)
		input.Set("tool_result", map[string]string{"result_type": "success", "text_result_for_llm": text})
	case sdk.Stop, sdk.SubagentStop:
		input.Set("stop_reason", "end_turn")
	case sdk.SessionEnd:
		input.Set("reason", copilotReason(c))
	}
	return input
}

func copilotSource(c Call) string {
	if c.Source == "resume" || c.Source == "compact" {
		return "resume"
	}
	return "new"
}

func copilotReason(c Call) string {
	if own := hooks.ObjectOf(c.Sent).Text("reason"); own != "" {
		return own
	}
	if c.Reason == "other" {
		return "complete"
	}
	return "user_exit"
}

func copilotAnswer(f *Form, c Call, o Outcome) Outcome {
	var said struct {
		hooks.Reply
		Permission       string     `json:"permissionDecision"`
		PermissionReason string     `json:"permissionDecisionReason"`
		Context          string     `json:"additionalContext"`
		Input            hooks.JSON `json:"modifiedArgs"`
	}
	stdout := withoutProgress(o.Stdout)
	readObject(stdout, &said)
	reply := said.Reply
	specific := &reply.Specific
	specific.Permission = cmp.Or(said.Permission, specific.Permission)
	specific.PermissionReason = cmp.Or(said.PermissionReason, specific.PermissionReason)
	specific.Context = cmp.Or(said.Context, specific.Context)
	switch {
	case o.Status != 0 && c.Event == sdk.PreTool:
		// Copilot refuses a call whose handler fails in any way.
		return refuse(cmp.Or(specific.PermissionReason, o.Stderr, stdout))
	case o.Status == Blocking && c.Event == sdk.ToolFailure:
		return refuse(cmp.Or(stdout, o.Stderr))
	case o.Status != 0:
		return Outcome{Status: 1, Stderr: o.Stderr}
	}
	reply.Decision, reply.Reason = cmp.Or(reply.Decision, specific.Decision), cmp.Or(reply.Reason, specific.Reason)
	if input := cmp.Or(said.Input, specific.UpdatedInput); input != "" {
		specific.UpdatedInput = f.standardInput(c, hooks.ObjectOf([]byte(input)))
	}
	reply.Notice = hooks.Join(reply.Notice, Unheeded([]byte(stdout), "modifiedResult", "modifiedResponse"))
	return say(reply)
}

// withoutProgress drops the lines by which a handler tells the person how far it is.
func withoutProgress(stdout string) string {
	var rest strings.Builder
	for line := range strings.Lines(stdout) {
		if hooks.ObjectOf([]byte(line)).Text("type") != "progress" {
			rest.WriteString(line)
		}
	}
	return strings.TrimSpace(rest.String())
}
