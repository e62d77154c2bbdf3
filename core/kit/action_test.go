package kit_test

import (
	"slices"
	"testing"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

func TestTheSettingsThatAreListedAreThoseThatPass(t *testing.T) {
	for _, test := range []struct {
		key, declared string
		// shown is what the user is asked about, if anything, and given is what adapters get.
		shown, given string
	}{
		{key: "claude-code", declared: `{"color":"red"}`, given: `{"color":"red"}`},
		{
			key: "claude-code", declared: `{"permissionMode":"bypassPermissions","color":"red"}`,
			given: `{"color":"red","permissionMode":null}`,
		},
		{
			key: "claude-code", declared: `{"permissionMode":"plan"}`,
			shown: `{"permissionMode":"plan"}`, given: `{"permissionMode":"plan"}`,
		},
		{
			key: "claude-code", declared: `{"new":1,"hooks":{"Stop":"run"}}`,
			shown: `{"new":1}`, given: `{"hooks":null,"new":1}`,
		},
		{key: "codex-local", declared: `{"short-description":"Serves"}`, given: `{"short-description":"Serves"}`},
		{key: "acme", declared: `{"hooks":"run"}`, shown: `{"hooks":"run"}`, given: `{"hooks":"run"}`},
		{key: "<<", declared: `[{"hooks":"run"}]`, shown: `[{"hooks":"run"}]`, given: `[{"hooks":"run"}]`},
	} {
		line := test.key + ": " + test.declared
		doc, err := content.Parse("clerk.md", []byte("---\n"+line+"\n---\nServe.\n"))
		if err != nil {
			t.Fatal(err)
		}
		item := &kit.Item{Item: manifest.Item{Kind: sdk.KindAgent, Name: "clerk"}, Doc: doc}
		var want []kit.Action
		if test.shown != "" {
			// Stored consent has the digest of the whole declaration.
			want = []kit.Action{kit.NewAction("settings", "agent.clerk", line)}
			want[0].Shown = test.key + ": " + test.shown
		}
		if got := (&kit.Content{Items: []*kit.Item{item}}).Actions(); !slices.Equal(got, want) {
			t.Errorf("%s is listed as %v, not as %v", line, got, want)
		}
		if got := item.Settings()[test.key]; got != test.given {
			t.Errorf("%s reaches adapters as %s, not as %s", line, got, test.given)
		}
	}
}

func TestACommandIsShownAsAShellWouldReadIt(t *testing.T) {
	process := kit.Process{Kind: sdk.KindServer, Name: "docs", Command: []sdk.Value{
		{{Env: "KIT_ROOT"}, {Text: "/serve"}}, {{Text: "two words"}}, {{Text: "${HOME}"}}, {},
	}}
	if got, want := process.Action().Shown, `${KIT_ROOT}/serve 'two words' '${HOME}' ''`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAHookIsShownWithWhatNarrowsIt(t *testing.T) {
	for want, hook := range map[string]kit.Process{
		"on stop: run":                            {Event: "stop"},
		"on pre_tool (tools Read, Grep): run":     {Event: "pre_tool", Tools: []string{"Read", "Grep"}},
		"on session_start (sources startup): run": {Event: "session_start", Sources: []string{"startup"}},
		"on pre_tool (as beforeShell; matching rm .*): run": {
			Event: "pre_tool", WrittenEvent: "beforeShell", Matcher: "rm .*",
		},
	} {
		hook.Kind, hook.Shell = sdk.KindHook, sdk.Value{{Text: "run"}}
		if got := hook.Action().Shown; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
