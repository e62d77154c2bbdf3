package hook

import (
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		filter, tool, input string
		want                bool
	}{
		{"Bash", "Bash", `{}`, true},
		{"Bas", "Bash", `{}`, false},
		{"Edit|Write", "Write", `{}`, true},
		{"Write", "TodoWrite", `{}`, false},
		{"*", "Read", `{}`, true},
		{"", "Read", `{}`, true},
		{"Agent", "Task", `{}`, true},
		{"MultiEdit", "Edit", `{}`, true},
		{"Write", "Edit", `{"file_path":"a"}`, false},
		{"Write", "Edit", `{"file_paths":["a","b"]}`, true},
		{"mcp__(docs|wiki)__.*", "mcp__wiki__find", `{}`, true},
		{"^Notebook", "Read", `{}`, false},
		{"^(?!Read)", "Bash", `{}`, true},
		{"Bash(git *)", "Bash", `{"command":"git"}`, true},
		{"Bash(git *)", "Bash", `{"command":"gitk"}`, false},
		{"Bash(git *)", "Bash", `{"command":"echo 'git push'"}`, false},
		{"Bash(git push:*)", "Bash", `{"command":"cd x && A=1 g\\it  push -f"}`, true},
		{"Bash(git push:*)", "Bash", `{"command":"git pull"}`, false},
		{"Bash(*)", "Bash", `{"command":"ls"}`, true},
		{"Edit(*.go)", "Edit", `{"file_path":"/project/a/b.go"}`, true},
		{"Edit(/*.go)", "Edit", `{"file_path":"/project/a/b.go"}`, false},
		{"Edit(sub/a/**)", "Edit", `{"file_paths":["x.md","a/b.go"]}`, true},
		{"Read(//etc/*)", "Read", `{"file_path":"/etc/x"}`, true},
		{"WebFetch(domain:*.example.com)", "WebFetch", `{"url":"https://a.example.com/x"}`, true},
		{"WebFetch(domain:example.com)", "WebFetch", `{"url":"https://example.org/"}`, false},
		{"WebFetch(domain:example.com)", "WebFetch", `{"url":"https://EXAMPLE.com./x"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"/home/me/.ssh/id"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"~/.ssh/id"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"/project/.ssh/id"}`, false},
		{"Edit(*.lock)", "Write", `{"file_path":"a.lock"}`, true},
		{"Edit(*.ipynb)", "NotebookEdit", `{"notebook_path":"a.ipynb"}`, true},
		{"Edit", "Write", `{"file_path":"a.lock"}`, false},
		{"Bash(git push *)", "Bash", `{"command":"f() { git push o; }; f"}`, true},
		{"Task(reviewer)", "Task", `{"subagent_type":"planner"}`, false},
	} {
		filters, input := []string{c.filter}, []byte(c.input)
		call := sdk.HookCall{Tool: c.tool, ToolInput: input, Dir: "/project/sub"}
		if got := matches(filters, call, "/project", "/home/me"); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
		if c.want && !mayMatch(filters, c.tool, input) {
			t.Errorf("%+v: ruled out at a glance", c)
		}
	}
}

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		event  sdk.Event
		stdout string
		want   sdk.Verdict
	}{
		{sdk.SessionStart, "plain", sdk.Verdict{Context: "plain"}},
		{sdk.PreTool, "plain", sdk.Verdict{}},
		{sdk.Stop, `{"decision":"block","reason":"r","systemMessage":7}`, sdk.Verdict{Block: true, Reason: "r"}},
		{sdk.Stop, `{"decision":"block","continue":false,"stopReason":"s"}`, sdk.Verdict{Notice: "s"}},
		{sdk.Prompt, `{"continue":false,"stopReason":"s"}`, sdk.Verdict{Block: true, Reason: "s"}},
		{sdk.PreTool, `{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"r"}}`,
			sdk.Verdict{Block: true, Reason: "r"}},
		{sdk.PreTool, `{"hookSpecificOutput":{"permissionDecision":"ask","permissionDecisionReason":"r"}}`,
			sdk.Verdict{Ask: true, Reason: "r"}},
		{sdk.PreTool, `{"hookSpecificOutput":{"permissionDecision":"allow","additionalContext":"c"}}`,
			sdk.Verdict{Context: "c"}},
	} {
		if got := readReply(c.event, c.stdout).Verdict; got != c.want {
			t.Errorf("%s, %s: got %+v", c.event, c.stdout, got)
		}
	}
	got := join(sdk.Verdict{Ask: true, Reason: "a"}, sdk.Verdict{Block: true, Reason: "b"})
	if got != (sdk.Verdict{Block: true, Reason: "b"}) {
		t.Errorf("a question and a block make %+v", got)
	}
}

func TestAnAmbiguousToolIsReadAsTheKitsKnowIt(t *testing.T) {
	call := sdk.HookCall{Tool: "mcp__a-b__c", Readings: []string{"mcp__a-b__c", "mcp__a__b-c"}}
	guard := handler{}
	guard.Tools = []string{"mcp__a__.*"}
	for _, test := range []struct {
		kits selection
		want string
	}{
		{selection{}, "mcp__a-b__c"},
		{selection{servers: []string{"a"}}, "mcp__a__b-c"},
		{selection{servers: []string{"a-b"}, handlers: []handler{guard}}, "mcp__a__b-c"},
	} {
		if got := test.kits.toolName(call); got != test.want {
			t.Errorf("with %+v, the tool is %s, not %s", test.kits, got, test.want)
		}
	}
}
