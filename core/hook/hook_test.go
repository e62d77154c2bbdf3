package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// client calls its shell tool "run", and takes a verdict as it is.
type client struct{}

func (client) DecodeHook(_ context.Context, in sdk.HookInput) (sdk.HookCall, error) {
	var sent struct {
		commonFields
		Session string `json:"session_id"`
		Agent   string `json:"agent_id"`
		Source  string `json:"source"`
		IsFixed bool   `json:"is_fixed"`
	}
	err := json.Unmarshal(in.Payload, &sent)
	call := sdk.HookCall{
		Event: in.Event, Session: sent.Session, Agent: sent.Agent, Source: sent.Source,
		Dir: sent.Dir, ToolInput: sent.ToolInput, Rewritable: !sent.IsFixed,
	}
	call.Tool = strings.Replace(sent.Tool, "run", "Bash", 1)
	if sent.Prompt != nil {
		call.Prompt = *sent.Prompt
	}
	return call, err
}

func (client) EncodeVerdict(_ context.Context, _ sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	return json.Marshal(verdict)
}

type fixture struct {
	*testing.T
	w *workspace.Workspace
	// adapter is "test", which the kit has as a profile, unless a test names one that is a program.
	adapter string
	// started tells whether the last event started the adapter.
	started bool
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.w.Abs(name)), 0o755))
	f.must(os.WriteFile(f.w.Abs(name), []byte(text), 0o644))
}

// newFixture makes a workspace whose one kit has these hooks, with consent.
func newFixture(t *testing.T, hooks ...kit.Process) *fixture {
	f := &fixture{T: t, adapter: "test"}
	noVariables := func(string) string { return "" }
	machine := workspace.Machine{Dir: t.TempDir(), Home: t.TempDir(), Getenv: noVariables, Open: diskfs.Open}
	w, err := workspace.Find(machine, ".")
	f.must(err)
	f.w = w
	pins := []state.Pin{{ID: "a", Origin: source.Origin{Source: "./a"}, Processes: hooks}}
	pins[0].Adapters = []state.AdapterPin{{Name: "test", Profile: `adapter "test" {
	  tools = { Bash = "run" }
	  hooks { file = ".test/hooks.json" }
	}`}}
	lock, err := state.EncodeLock(pins)
	f.must(err)
	f.write(".kit/lock.json", string(lock))
	f.write(".kit/workspace.hcl", "")
	f.write(".kit/kits/a/kit.hcl", "")
	kits, _, _, err := consent.Review(w, "")
	f.must(err)
	f.must(consent.Give(w, kits...))
	return f
}

func on(event sdk.Event, line string, tools ...string) kit.Process {
	return kit.Process{Kind: sdk.KindHook, Name: line, Event: event, Shell: sdk.Value{{Text: line}}, Tools: tools}
}

func (f *fixture) send(event sdk.Event, payload string) (verdict sdk.Verdict) {
	f.Helper()
	f.started = false
	output, faults := Run(f.Context(), Request{
		Machine: f.w.Machine, Scope: sdk.ScopeProject, Event: event,
		Adapter: f.adapter, Payload: []byte(payload),
		Open: func(*workspace.Workspace, *profile.Profile) (Translator, error) {
			f.started = true
			return client{}, nil
		},
	})
	f.must(faults.Err())
	if output != nil {
		f.must(json.Unmarshal(output, &verdict))
	}
	return verdict
}

func TestAProgramStartsOnlyForAnEventWithWork(t *testing.T) {
	f := newFixture(t, on(sdk.PostTool, "echo no >&2; exit 2", "Bash(git *)"))
	f.adapter = "program"
	for i, c := range []struct {
		event           sdk.Event
		payload         string
		starts, blocked bool
	}{
		{sdk.Stop, `{}`, false, false},
		{sdk.PreTool, `{"tool_name":"run","tool_input":{"command":"git push"}}`, false, false},
		{sdk.PostTool, `{"tool_name":"mcp_a_b","tool_input":{"command":"git"}}`, true, false},
		{sdk.PostTool, `{"tool_name":"run","tool_input":{"command":"git push"}}`, true, true},
		{sdk.PostTool, `{"tool_name":"run","tool_input":{"command":"ls"}}`, true, false},
	} {
		if verdict := f.send(c.event, c.payload); f.started != c.starts || verdict.Block != c.blocked {
			t.Errorf("event %d: started %t, %+v", i, f.started, verdict)
		}
	}
}

func TestStopHookThatAlwaysBlocksIsCapped(t *testing.T) {
	f := newFixture(t, on(sdk.Stop, "exit 2"))
	for stop := 1; stop <= maxBlocks+2; stop++ {
		if stop == 3 && !f.send(sdk.Stop, `{"session_id":"other"}`).Block {
			t.Error("another conversation was let go")
		}
		if verdict := f.send(sdk.Stop, `{"session_id":"s"}`); verdict.Block != (stop != maxBlocks+1) {
			t.Errorf("stop %d: %+v", stop, verdict)
		}
	}
}

func TestFailuresAreToldAndDoNotBlock(t *testing.T) {
	slow := on(sdk.PreTool, "sleep 600")
	slow.Timeout = 1
	f := newFixture(t, slow, on(sdk.PreTool, `printf 'a\nlast \377' >&2; exit 1`), on(sdk.PreTool, "no-such-program"))
	verdict := f.send(sdk.PreTool, `{}`)
	for _, want := range []string{"ended after 1s", "status 1. last \uFFFD", "status 127"} {
		if verdict.Block || !strings.Contains(verdict.Notice, want) {
			t.Errorf("want %q in %+v", want, verdict)
		}
	}
}

func TestMissingCopyDoesNotBlock(t *testing.T) {
	f := newFixture(t, on(sdk.PreTool, "exit 2"))
	f.must(os.RemoveAll(f.w.Abs(".kit/kits")))
	if verdict := f.send(sdk.PreTool, `{}`); verdict.Block || !strings.Contains(verdict.Notice, "kit install") {
		t.Errorf("got %+v", verdict)
	}
}

func TestSources(t *testing.T) {
	hook := on(sdk.SessionStart, "echo hello")
	hook.Sources = []string{"startup", "clear"}
	f := newFixture(t, hook)
	for source, want := range map[string]string{"clear": "hello", "resume": ""} {
		if got := f.send(sdk.SessionStart, `{"source":"`+source+`"}`).Context; got != want {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestWithoutConsentEachConversationIsToldOnce(t *testing.T) {
	f := newFixture(t, on(sdk.PreTool, "exit 2"))
	f.must(consent.Withdraw(f.w, "a"))
	for i, c := range []struct {
		event   sdk.Event
		session string
		isTold  bool
	}{
		{sdk.PreTool, "one", true}, {sdk.PreTool, "one", false}, {sdk.PreTool, "two", true},
		{sdk.SessionStart, "three", true}, {sdk.PreTool, "three", false}, {sdk.SessionStart, "three", true},
	} {
		verdict := f.send(c.event, `{"session_id":"`+c.session+`","source":"resume"}`)
		isTold := strings.Contains(verdict.Notice, "`kit trust`") && strings.Contains(verdict.Context, "guards")
		if verdict.Block || isTold != c.isTold || !isTold && verdict != (sdk.Verdict{}) {
			t.Errorf("event %d: %+v", i, verdict)
		}
	}
}

func TestRunStartsTheAdapterOnlyIfConcerned(t *testing.T) {
	f := newFixture(t)
	f.adapter = "program"
	ship := &flow.Definition{ID: "a.ship", Steps: []flow.Step{{Name: "draft"}}}
	log, err := runlog.Create(f.w, "one", flow.Event{Type: flow.EventStarted, Flow: ship})
	f.must(err)
	starts := func(event sdk.Event, payload string, want bool) {
		t.Helper()
		f.send(event, payload)
		if f.started != want {
			t.Errorf("%s %s: started %t", event, payload, f.started)
		}
	}
	starts(sdk.Prompt, `{"prompt":"What is a monad?"}`, true)
	starts(sdk.PreTool, `{"tool_name":"run","tool_input":{"command":"make test"}}`, false)
	starts(sdk.PreTool, `{"tool_name":"run","tool_input":{"command":"kit flow next"}}`, true)
	starts(sdk.PostTool, `{"tool_name":"run","tool_input":{"command":"kit flow next"}}`, false)
	starts(sdk.Stop, `{}`, true)
	f.must(log.Record(flow.Event{Type: flow.EventPaused}))
	starts(sdk.Prompt, `{"prompt":"approve"}`, false)
	starts(sdk.Stop, `{}`, false)
	starts(sdk.SessionStart, `{}`, true)
	f.must(log.Record(flow.Event{Type: flow.EventCancelled}))
	starts(sdk.SessionStart, `{}`, false)
}

func TestLongOutputKeepsItsEnd(t *testing.T) {
	const noise = "seq 500000"
	f := newFixture(t, on(sdk.PreTool, "("+noise+"; echo cause) >&2; exit 1"), on(sdk.PreTool, "echo {; "+noise))
	verdict := f.send(sdk.PreTool, `{}`)
	for _, want := range []string{"status 1. cause", "too large: the limit is 1 MiB"} {
		if !strings.Contains(verdict.Notice, want) {
			t.Errorf("want %q in %.300q", want, verdict.Notice)
		}
	}
}
