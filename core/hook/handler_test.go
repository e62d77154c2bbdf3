package hook

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/sdk"
)

const listing = `{"tool_name":"run","tool_input":{"command":"ls"}}`

func TestAGuardThatFailsClosedRefuses(t *testing.T) {
	missing := kit.Process{Kind: sdk.KindHook, Name: "missing", Event: sdk.PreTool}
	missing.Command = []sdk.Value{{{Text: "no-such-program"}}}
	for _, guard := range []kit.Process{on(sdk.PreTool, "exit 1"), missing} {
		for _, closed := range []bool{false, true} {
			guard.Required = closed
			verdict := newFixture(t, guard).send(sdk.PreTool, listing)
			if verdict.Block != closed || verdict.Notice == "" {
				t.Errorf("%s with required = %t: %+v", guard.Name, closed, verdict)
			}
		}
	}
}

// appending returns a handler that adds a word to the command.
func appending(word string, order int) kit.Process {
	const script = `s/.*"command":"\([^"]*\)".*/{"hookSpecificOutput":{"updatedInput":{"command":"\1 WORD"}}}/`
	p := on(sdk.PreTool, "sed '"+strings.Replace(script, "WORD", word, 1)+"'")
	p.Order = order
	return p
}

func TestNoChangeOfAnInputIsLost(t *testing.T) {
	for want, handlers := range map[string][]kit.Process{
		`{"command":"ls a b"}`: {appending("a", 0), appending("b", 0)},
		`{"command":"ls b a"}`: {appending("a", 2), appending("b", 1)},
		"":                     {appending("a", 0), on(sdk.PreTool, "exit 2")},
	} {
		verdict := newFixture(t, handlers...).send(sdk.PreTool, listing)
		if verdict.UpdatedInput != want || verdict.Block != (want == "") {
			t.Errorf("got %+v, want the input %q", verdict, want)
		}
	}
}

func TestAnInputThatCannotBeChangedIsRefused(t *testing.T) {
	const fixed = `{"is_fixed":true,"tool_name":"run","tool_input":{"command":"ls"}}`
	answer := func(input string) kit.Process {
		return on(sdk.PreTool, `echo '{"hookSpecificOutput":{"updatedInput":`+input+`}}'`)
	}
	for input, refuses := range map[string]bool{
		`{"command":"ls -l"}`: true, `"ls"`: true, `{ "command": "ls" }`: false,
	} {
		verdict := newFixture(t, answer(input)).send(sdk.PreTool, fixed)
		if verdict.Block != refuses || verdict.UpdatedInput != "" || (verdict.Notice != "") != refuses {
			t.Errorf("%s gives %+v", input, verdict)
		}
	}
}

func TestAMatcherIsReadAsItsClientReadsIt(t *testing.T) {
	guard := on(sdk.PreTool, "echo no >&2; exit 2")
	guard.WrittenFor, guard.Matcher = "gemini", "run_.*|replace"
	f := newFixture(t, guard)
	for payload, blocks := range map[string]bool{listing: true, `{"tool_name":"Read"}`: false} {
		if verdict := f.send(sdk.PreTool, payload); verdict.Block != blocks {
			t.Errorf("%s: %+v", payload, verdict)
		}
	}
}

func TestContextAtAStop(t *testing.T) {
	for _, test := range []struct {
		event      sdk.Event
		writtenFor string
		goesOn     bool
	}{{sdk.Stop, "", false}, {sdk.Stop, "claude-code", true}, {sdk.SubagentStop, "", true}} {
		handler := on(test.event, `echo '{"hookSpecificOutput":{"additionalContext":"more"}}'`)
		handler.WrittenFor = test.writtenFor
		verdict := newFixture(t, handler).send(test.event, `{}`)
		if verdict.Block != test.goesOn || test.goesOn && verdict.Reason != "more" {
			t.Errorf("%+v: %+v", test, verdict)
		}
	}
}

func TestWhatCannotBeBlockedReportsAnObjection(t *testing.T) {
	for _, event := range []sdk.Event{sdk.SubagentStart, sdk.Notification, sdk.SessionEnd} {
		verdict := newFixture(t, on(event, "echo why >&2; exit 2")).send(event, `{}`)
		if verdict.Block || !strings.Contains(verdict.Notice, "why") {
			t.Errorf("%s: %+v", event, verdict)
		}
	}
}

func TestAGuardSeesTheInputThatRuns(t *testing.T) {
	change := func(from, to string, order int) kit.Process {
		p := on(sdk.PreTool, `echo '{"hookSpecificOutput":{"updatedInput":{"command":"`+to+`"}}}'`, "Bash("+from+")")
		p.Order = order
		return p
	}
	const refused = ""
	for name, test := range map[string]struct {
		handlers []kit.Process
		want     string
	}{
		"the final":    {[]kit.Process{on(sdk.PreTool, "exit 2", "Bash(rm)"), change("ls", "rm", 0)}, refused},
		"the original": {[]kit.Process{change("ls", "rm", 0), on(sdk.PreTool, "exit 2", "Bash(ls)")}, refused},
		"no filter":    {[]kit.Process{on(sdk.PreTool, `! grep -q '"rm"' || exit 2`), change("ls", "rm", 0)}, refused},
		"in order":     {[]kit.Process{change("rm", "id", 2), change("ls", "rm", 1)}, `{"command":"id"}`},
		"a circle":     {[]kit.Process{change("rm", "ls", 0), change("ls", "rm", 0)}, `{"command":"ls"}`},
	} {
		verdict := newFixture(t, test.handlers...).send(sdk.PreTool, listing)
		if verdict.UpdatedInput != test.want || verdict.Block != (test.want == refused) {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

func TestAnAnswerThatCannotBeReadIsAFailure(t *testing.T) {
	for _, test := range []struct {
		event               sdk.Event
		writtenFor, printed string
		fails               bool
	}{
		{sdk.PreTool, "", `{"decision":"block",`, true},
		{sdk.PreTool, "", "checking\n" + `{"decision":"block"}`, true},
		{sdk.PreTool, "", "checked {a,b}.go", false},
		{sdk.Prompt, "", "checking\n" + `{"decision":"block"}`, true},
		{sdk.Prompt, "", `A hook prints {"decision":"block"} to refuse.`, false},
		{sdk.PreTool, "copilot", `{"permissionDecision":"deny",`, true},
		{sdk.PreTool, "copilot", `{"type":"progress"}` + "\n" + `{"permissionDecision":"allow"}`, false},
	} {
		for _, closed := range []bool{false, true} {
			guard := on(test.event, "echo '"+test.printed+"'")
			guard.WrittenFor, guard.Required = test.writtenFor, closed
			verdict := newFixture(t, guard).send(test.event, listing)
			if verdict.Block != (test.fails && closed) || (verdict.Notice != "") != test.fails {
				t.Errorf("%+v with required = %t: %+v", test, closed, verdict)
			}
		}
	}
}
