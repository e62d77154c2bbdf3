package hookform_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
)

const edit = `{"file_path":"/w/a.go","old_string":"x","new_string":"y"}`

func callOf(adapter, event, tool, input string) (*hookform.Form, hookform.Call) {
	form := hookform.Of(adapter)
	call := sdk.HookCall{Event: form.Named(event).As, Session: "s", Tool: tool, ToolInput: []byte(input)}
	return form, hookform.Call{HookCall: call, Name: event, Project: "/w", Standard: []byte(`{"session_id":"s"}`)}
}

func TestAHandlerGetsItsOwnClientsInput(t *testing.T) {
	for _, test := range []struct{ adapter, event, tool, input, subject, want string }{
		{"codex-local", "PreToolUse", "Edit", edit, "apply_patch", `*** Update File: /w/a.go\n@@\n-x\n+y\n`},
		{"codex-local", "PreToolUse", "Task", `{"prompt":"p"}`, "Agent", `{"message":"p"},"tool_name":"spawn_agent"`},
		{"gemini", "BeforeTool", "Edit", edit, "replace", `"tool_name":"replace"`},
		{"gemini", "AfterTool", "mcp__db__drop", `{}`, "mcp_db_drop", `{"server_name":"db","tool_name":"drop"}`},
		{"copilot", "preToolUse", "Edit", edit, "edit", `"toolArgs":{"new_str":"y","old_str":"x","path":"/w/a.go"}`},
		{"copilot", "PreToolUse", "mcp__db__drop", `{}`, "db-drop", `"tool_name":"db-drop"`},
		{"cursor", "preToolUse", "Bash", `{}`, "Shell", `"workspace_roots":["/w"]`},
		{"cursor", "beforeShellExecution", "Bash", `{"command":"ls"}`, "ls", `{"command":"ls","conversation_id":"s"`},
		{"cursor", "afterFileEdit", "Edit", edit, "Write", `"edits":[{"new_string":"y","old_string":"x"}]`},
	} {
		form, call := callOf(test.adapter, test.event, test.tool, test.input)
		if got := string(form.Input(call)); !strings.Contains(got, test.want) {
			t.Errorf("%s %s gets %s, want %s", test.adapter, test.event, got, test.want)
		}
		if got := form.Subjects(call); !slices.Contains(got, test.subject) {
			t.Errorf("%s %s is matched against %q, want %q", test.adapter, test.event, got, test.subject)
		}
	}
}

func TestAnAnswerMeansWhatItDoesInItsOwnClient(t *testing.T) {
	const failed, refused = 1, hookform.Blocking
	for _, test := range []struct {
		adapter, event string
		status         int
		printed        string
		wantStatus     int
		want           string
	}{
		{"gemini", "BeforeTool", 127, "not found", refused, "not found"},
		{"gemini", "BeforeTool", 1, "oops", failed, "oops"},
		{"gemini", "SessionStart", 0, "hello", 0, `{"systemMessage":"hello"}`},
		{"gemini", "BeforeTool", 0, `{"hookSpecificOutput":{"tool_input":{"new_string":"z"}}}`, 0,
			`"updatedInput":{"file_path":"/w/a.go","new_string":"z","old_string":"x"}`},
		{"gemini", "AfterAgent", 0, `{"hookSpecificOutput":{"clearContext":true}}`, 0, "clearContext, which has no"},
		{"copilot", "preToolUse", 1, "oops", refused, "oops"},
		{"copilot", "agentStop", 2, "oops", failed, ""},
		{"copilot", "preToolUse", 0, `{"type":"progress"}` + "\n" + `{"permissionDecision":"deny"}`, 0, `"deny"`},
		{"copilot", "preToolUse", 0, `{"modifiedArgs":{"path":"b"}}`, 0, `"updatedInput":{"file_path":"b"}`},
		{"copilot", "postToolUse", 0, `{"modifiedResult":{}}`, 0, "modifiedResult, which has no"},
		{"cursor", "preToolUse", 0, "no JSON", refused, "no JSON"},
		{"cursor", "preToolUse", 0, `{"permission":"deny","agent_message":"no"}`, 0, `"permissionDecisionReason":"no"`},
		{"cursor", "stop", 0, `{"followup_message":"more"}`, 0, `"decision":"block","reason":"more"`},
		{"cursor", "subagentStart", 0, `{"permission":"deny"}`, 0, "cannot keep from starting"},
		{"codex-local", "PreCompact", 0, `{"continue":false,"stopReason":"wait"}`, refused, "wait"},
		{"codex-local", "PreToolUse", 0, `{"hookSpecificOutput":{"updatedInput":{"command":"p"}}}`, refused, `"p"`},
	} {
		form, call := callOf(test.adapter, test.event, "Edit", edit)
		got := form.Answer(call, hookform.Outcome{Status: test.status, Stdout: test.printed})
		if got.Status != test.wantStatus || !strings.Contains(got.Stdout+got.Stderr, test.want) {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

// The client's own key may hold the name that an agent has in the workspace, and must not outlive a change.
func TestAChangedInputHasEachValueOnce(t *testing.T) {
	form, call := callOf("copilot", "preToolUse", "Task", `{"agent_type":"clerk","subagent_type":"shop:clerk"}`)
	got := form.Answer(call, hookform.Outcome{Stdout: `{"modifiedArgs":{"agent_type":"shop:clerk","prompt":"p"}}`})
	if !strings.Contains(got.Stdout, `{"prompt":"p","subagent_type":"shop:clerk"}`) {
		t.Errorf("got %+v", got)
	}
}
