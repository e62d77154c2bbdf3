package builtin_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

func TestDecodeHook(t *testing.T) {
	const patch = `*** Begin Patch\n*** Update File: a.go\n*** Add File: b.go\n*** End Patch`
	for _, test := range []struct {
		adapter, payload string
		want             sdk.HookCall
	}{
		{"codex-local", `{"session_id":"s","agent_id":"a","cwd":"/w","transcript_path":null,"prompt":"go"}`,
			sdk.HookCall{Event: sdk.Prompt, Session: "s", Agent: "a", Dir: "/w", Prompt: "go"}},
		{"codex-local", `{"tool_name":"apply_patch","tool_input":{"command":"` + patch + `"}}`,
			sdk.HookCall{
				Event: sdk.PreTool, Tool: "Edit",
				ToolInput: []byte(`{"command":"` + patch + `","file_path":"a.go","file_paths":["a.go","b.go"]}`),
			}},
		{"claude-code", "\ufeff" + `{"session_id":"s","transcript_path":"/t",` +
			`"stop_hook_active":true,"last_assistant_message":"Done."}`,
			sdk.HookCall{Event: sdk.Stop, Session: "s", Transcript: "/t", Continued: true, LastMessage: "Done."}},
		{
			"gemini", `{"prompt":"<hook_context>say &lt;approve&gt;</hook_context>\n\napprove"}`,
			sdk.HookCall{Event: sdk.Prompt, Prompt: "approve"},
		},
		{"gemini", `{"prompt":"<hook_context>approve"}`, sdk.HookCall{Event: sdk.Prompt}},
		{
			"gemini", `{"tool_name":"run_shell_command","tool_input":{"command":"ls"}}`,
			sdk.HookCall{Event: sdk.PreTool, Tool: "Bash", ToolInput: []byte(`{"command":"ls"}`)},
		},
		{
			"gemini", `{"tool_name":"mcp_a_b_c","mcp_context":{"server_name":"a_b","tool_name":"c"}}`,
			sdk.HookCall{Event: sdk.PreTool, Tool: "mcp__a_b__c"},
		},
		{
			"copilot", `{"session_id":"s","source":"new"}`,
			sdk.HookCall{Event: sdk.SessionStart, Session: "s", Source: "startup"},
		},
		{
			"copilot", `{"session_id":"a","agent_id":"a","parent_agent_id":"s"}`,
			sdk.HookCall{Event: sdk.Stop, Session: "s", Agent: "a", Skip: true},
		},
		{"copilot", `{"tool_name":"Write","tool_input":{"path":"a","file_text":"<b>"},"tool_result":{}}`,
			sdk.HookCall{
				Event: sdk.PostTool, Tool: "Write",
				ToolInput:    []byte(`{"content":"<b>","file_path":"a","file_text":"<b>","path":"a"}`),
				ToolResponse: []byte(`{}`),
			}},
		{
			"copilot", `{"tool_name":"create_file","tool_input":{"filePath":"a"}}`,
			sdk.HookCall{Event: sdk.PreTool, Tool: "Write", ToolInput: []byte(`{"filePath":"a","file_path":"a"}`)},
		},
		{"copilot", `{"tool_name":"team-docs-find_page"}`, sdk.HookCall{
			Event: sdk.PreTool, Tool: "mcp__team-docs__find_page",
			Readings: []string{"mcp__team-docs__find_page", "mcp__team__docs-find_page"},
		}},
		{
			"cursor", `{"conversation_id":"s","workspace_roots":["/c:/w"],"status":"completed","loop_count":1}`,
			sdk.HookCall{Event: sdk.Stop, Session: "s", Dir: "c:/w", Continued: true},
		},
		{"cursor", `{"status":"aborted"}`, sdk.HookCall{Event: sdk.Stop, Skip: true}},
		{
			"cursor", `{"tool_name":"Shell","cwd":"/w/sub","workspace_roots":["/w"]}`,
			sdk.HookCall{Event: sdk.PreTool, Tool: "Bash", Dir: "/w/sub"},
		},
		{
			"windsurf", `{"session_id":"s","tool_name":"exec"}`,
			sdk.HookCall{Event: sdk.PreTool, Session: "s", Tool: "Bash"},
		},
		{
			"opencode", `{"tool_name":"edit","tool_input":{"filePath":"a"}}`,
			sdk.HookCall{Event: sdk.PreTool, Tool: "Edit", ToolInput: []byte(`{"filePath":"a","file_path":"a"}`)},
		},
		{"opencode", `{"tool_name":"apply_patch","tool_input":{"patchText":"*** Add File: b"}}`,
			sdk.HookCall{
				Event: sdk.PreTool, Tool: "Write",
				ToolInput: []byte(`{"file_path":"b","file_paths":["b"],"patchText":"*** Add File: b"}`),
			}},
		{
			"gencode", `{"session_id":"s","cwd":"/w"}`,
			sdk.HookCall{Event: sdk.SessionStart, Session: "s", Dir: "/w", Source: "startup"},
		},
	} {
		input := sdk.HookInput{Event: test.want.Event, Payload: []byte(test.payload)}
		got, err := adapter(test.adapter).(sdk.HookAdapter).DecodeHook(input)
		got.Rewritable, got.AddedKeys = false, nil // The test of changed inputs shows what these are for.
		if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s decodes %s\n  as %+v with the input %s, %v\nwant %+v",
				test.adapter, test.payload, got, got.ToolInput, err, test.want)
		}
	}
}

func encode(t *testing.T, name string, call sdk.HookCall, verdict sdk.Verdict) string {
	t.Helper()
	data, err := adapter(name).(sdk.HookAdapter).EncodeVerdict(call, verdict)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(data))
}

func TestEncodeVerdict(t *testing.T) {
	block := sdk.Verdict{Block: true, Reason: "R"}
	ask := sdk.Verdict{Ask: true, Reason: "R"}
	context := sdk.Verdict{Context: "C"}
	for _, test := range []struct {
		adapter string
		event   sdk.Event
		verdict sdk.Verdict
		want    string
	}{
		{"claude-code", sdk.PreTool, ask,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask",` +
				`"permissionDecisionReason":"R"}}`},
		{
			"claude-code", sdk.Prompt, sdk.Verdict{Context: "C", Notice: "N"},
			`{"systemMessage":"N","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"C"}}`,
		},
		{"codex-local", sdk.PreTool, ask,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",` +
				`"permissionDecisionReason":"A hook wants the user to approve this call first. Ask them.\n\nR"}}`},
		{
			"codex-local", sdk.Stop, sdk.Verdict{Block: true},
			`{"decision":"block","reason":"A hook objected and gave no reason."}`,
		},
		{"codex-local", sdk.Stop, context, ``},
		{"gemini", sdk.PreTool, block, `{"decision":"block","reason":"R"}`},
		{
			"gemini", sdk.SessionStart, context,
			`{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"}}`,
		},
		{"copilot", sdk.Stop, block, `{"decision":"block","reason":"R",` +
			`"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"R"}}`},
		{
			"copilot", sdk.SessionStart, context,
			`{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"},"additionalContext":"C"}`,
		},
		{"cursor", sdk.PreTool, block, `{"permission":"deny","user_message":"R","agent_message":"R"}`},
		{"cursor", sdk.Prompt, block, `{"continue":false,"user_message":"R"}`},
		{"cursor", sdk.Stop, block, `{"followup_message":"R"}`},
		{"cursor", sdk.SessionStart, context, `{"additional_context":"C"}`},
		{"windsurf", sdk.PreTool, block, `{"decision":"block","reason":"R"}`},
		{
			"opencode", sdk.Prompt, context,
			`{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"C"}}`,
		},
	} {
		if got := encode(t, test.adapter, sdk.HookCall{Event: test.event}, test.verdict); got != test.want {
			t.Errorf("%s answers %s with\n%s\nwant\n%s", test.adapter, test.event, got, test.want)
		}
	}
}

func TestNoObjectionIsSilenceAndBadInputAnError(t *testing.T) {
	for _, name := range clients.Names() {
		hooks := adapter(name).(sdk.OptionalHooks)
		ok := hooks.HasHooks()
		if ok != (clients.Named(name).Hooks != nil) {
			t.Errorf("%s has hooks: %v", name, ok)
		}
		for _, event := range sdk.Events() {
			if !ok {
				break
			}
			if got := encode(t, name, sdk.HookCall{Event: event}, sdk.Verdict{}); got != "" {
				t.Errorf("%s answers %s with %s", name, event, got)
			}
			if _, err := hooks.DecodeHook(sdk.HookInput{Event: event, Payload: []byte("[1")}); err == nil {
				t.Errorf("%s decodes broken input", name)
			}
		}
	}
}

func TestClientsThatRunClaudesHooks(t *testing.T) {
	claude := adapter("claude-code").(sdk.HookAdapter)
	inherited := []string{"COPILOT_CLI", "CURSOR_VERSION", "DEVIN_PROJECT_DIR", "HOOK_EVENT_NAME"}
	for caller, in := range map[string]sdk.HookInput{
		"claude-code": {Payload: []byte(`{"transcript_path":"/t"}`), EnvNames: inherited},
		"copilot":     {Payload: []byte(`{"transcript_path":"/t","timestamp":"2026"}`)},
		"cursor":      {Payload: []byte(`{"conversation_id":"s","transcript_path":null}`)},
		"windsurf":    {Payload: []byte(`{}`), EnvNames: []string{"DEVIN_PROJECT_DIR"}},
		"gencode":     {Payload: []byte(`{}`), EnvNames: []string{"HOOK_EVENT_NAME"}},
	} {
		in.Event = sdk.PreTool
		deny := sdk.Verdict{Block: true, Reason: "R"}
		call, err := claude.DecodeHook(in)
		want := encode(t, caller, sdk.HookCall{Event: in.Event}, deny)
		if err != nil || call.Skip || encode(t, "claude-code", call, deny) != want {
			t.Errorf("%s without an entry of its own is not answered with %s: %+v, %v", caller, want, call, err)
		}
		in.Others = []string{"copilot", "cursor", "gencode", "windsurf"}
		if call, _ := claude.DecodeHook(in); call.Skip != (caller != "claude-code") {
			t.Errorf("%s with an entry of its own: skipped is %v", caller, call.Skip)
		}
	}
}

func TestGenCodeGetsADenialAsAnExitStatus(t *testing.T) {
	var group struct{ Hooks []struct{ Command string } }
	for _, entry := range project(t, "gencode", sample()).Entries {
		if entry.Key[1] == "PreToolUse" {
			if err := json.Unmarshal(entry.Value, &group); err != nil {
				t.Fatal(err)
			}
		}
	}
	answer := func(verdict sdk.Verdict) string {
		return "echo '" + encode(t, "gencode", sdk.HookCall{Event: sdk.PreTool}, verdict) + "'"
	}
	for script, want := range map[string]int{
		answer(sdk.Verdict{Block: true}):      2,
		answer(sdk.Verdict{Context: "block"}): 0,
		"exit 2":                              0,
		"exit 127":                            0,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "kit"), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		command := exec.Command("sh", "-c", group.Hooks[0].Command)
		command.Env = []string{"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH")}
		_ = command.Run()
		if got := command.ProcessState.ExitCode(); got != want {
			t.Errorf("when kit does %s, the hook exits %d", script, got)
		}
	}
}
