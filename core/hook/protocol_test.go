package hook

import (
	"testing"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/sdk"
)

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
	guard := kit.Process{Kind: sdk.KindHook, Event: sdk.PreTool, Tools: []string{"mcp__a__.*"}}
	server := func(name string) kit.Process { return kit.Process{Kind: sdk.KindServer, Name: name} }
	for want, processes := range map[string][][]kit.Process{
		"mcp__a-b__c": {nil},
		"mcp__a__b-c": {{server("a")}, {server("a-b"), guard}},
	} {
		for _, inKit := range processes {
			r := &run{sites: []*site{{lock: &state.Lock{Kits: []state.Pin{{Processes: inKit}}}}}}
			r.Event, r.Machine.Getenv = sdk.PreTool, func(string) string { return "" }
			if got := r.toolName(call); got != want {
				t.Errorf("with %+v, the tool is %s, not %s", inKit, got, want)
			}
		}
	}
}
