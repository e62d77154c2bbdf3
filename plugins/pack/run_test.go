//go:build unix

package pack

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// fire runs the one entry that a client has for an event, as that client would, and returns what it printed.
func (p packed) fire(adapter string, event sdk.Event, input string) string {
	p.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		p.Skip("the runner needs Node.js")
	}
	all := targets()
	c := all[slices.IndexFunc(all, func(c client) bool { return c.adapterName == adapter })]
	type handler struct{ Command string }
	var file struct {
		Hooks map[string][]struct {
			handler
			Hooks []handler
		}
	}
	if err := json.Unmarshal([]byte(p.read(c.hookFile())), &file); err != nil {
		p.Fatal(err)
	}
	entries := file.Hooks[clients.Named(adapter).Hooks.Event(event)]
	if len(entries) != 1 {
		p.Fatalf("%s has %d entries for %s", adapter, len(entries), event)
	}
	line := append(entries[0].Hooks, entries[0].handler)[0].Command
	return p.sh(line, input, clients.Named(adapter).Plugin.RootVariable+"="+p.dir)
}

func (p packed) sh(line, input string, env ...string) string {
	p.Helper()
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Stdin = p.dir, strings.NewReader(input)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir}, env...)
	output, err := command.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", line, err, output)
	}
	return strings.TrimSpace(string(output))
}

func call(tool, input string) string {
	return fmt.Sprintf(`{"tool_name": %q, "tool_input": %s}`, tool, input)
}

func TestEachClientHearsARefusalInItsOwnTerms(t *testing.T) {
	const reply = `{"hookSpecificOutput":{"permissionDecision":"ask","permissionDecisionReason":"Sure?"}}`
	p := mustPack(t, request(t, hook(sdk.PreTool, `grep -q '"tool_name":"Bash"' && echo '`+reply+`'`,
		`"tools": ["Bash(git push *)"]`)))
	for adapter, test := range map[string]struct{ tool, want string }{
		"claude-code": {"Bash", `"permissionDecision":"ask"`},
		"codex-local": {"Bash", `"permissionDecision":"deny"`},
		"copilot":     {"bash", `"permissionDecision":"ask"`},
		"cursor":      {"Shell", `"permission":"deny"`},
		"gemini":      {"run_shell_command", `"decision":"block"`},
	} {
		got := p.fire(adapter, sdk.PreTool, call(test.tool, `{"command": "git push"}`))
		if !strings.Contains(got, test.want) || !strings.Contains(got, "Sure?") {
			t.Errorf("%s hears %s", adapter, got)
		}
	}
}

func TestFilters(t *testing.T) {
	p := mustPack(t, request(t, `{"kind": "mcp", "name": "my-db", "command": [[{"text": "db"}]]}`,
		hook(sdk.PreTool, "exit 2",
			`"tools": ["Bash(git push:*)", "Edit(*.{lock,sum})", "Write(/src/**)",
				"mcp__my-db__wipe", "WebFetch(domain:*.example)"]`)))
	shell := func(line string) string { return call("Bash", fmt.Sprintf(`{"command": %q}`, line)) }
	patch := func(line string) string { return call("apply_patch", fmt.Sprintf(`{"command": %q}`, line)) }
	for _, test := range []struct {
		adapter, input string
		want           bool
	}{
		{"codex-local", shell("make && A=1 git 'push' >log"), true},
		{"codex-local", shell(`echo "$(git push)"`), true},
		{"codex-local", shell("if true; then git  push; fi"), true},
		{"codex-local", shell("echo 'a; git push'; git pushy"), false},
		{"codex-local", patch("*** Update File: a.go\n*** Update File: deep/go.sum\n"), true},
		{"codex-local", patch("*** Add File: src/a.go\n"), true},
		{"codex-local", patch("*** Add File: lib/src/a.go\n"), false},
		{"codex-local", call("mcp__my_db__wipe", "{}"), true},
		{"copilot", call("edit", `{"path": "x.lock"}`), true},
		{"copilot", call("edit", `{"path": "x.locks"}`), false},
		{"copilot", call("my-db-wipe", "{}"), true},
		{"claude-code", call("mcp__plugin_tiny_my-db__wipe", "{}"), true},
		{"claude-code", call("mcp__plugin_tiny_my-db__look", "{}"), false},
		{"cursor", call("MCP:wipe", "{}"), true},
		{"cursor", call("MCP:look", "{}"), false},
		{"claude-code", call("WebFetch", `{"url": "https://a.example/b"}`), true},
		{"claude-code", call("WebFetch", `{"url": "https://a.test/b.example"}`), false},
	} {
		if got := p.fire(test.adapter, sdk.PreTool, test.input); strings.Contains(got, "deny") != test.want {
			t.Errorf("%s: for %s the reply is %q", test.adapter, test.input, got)
		}
	}
}

func TestAGuardApprovesNothing(t *testing.T) {
	p := mustPack(t, request(t, hook(sdk.PreTool,
		`touch ran; echo '{"decision": "approve", "hookSpecificOutput": {"permissionDecision": "allow"}}'`,
		`"tools": ["Bash"]`, `"written_for": "claude-code"`)))
	for _, adapter := range []string{"claude-code", "copilot"} {
		got := p.fire(adapter, sdk.PreTool, call("Bash", "{}"))
		if strings.Contains(strings.ToLower(got), "decision") {
			t.Errorf("%s hears %s", adapter, got)
		}
		p.sh("rm ran", "")
	}
	if strings.Contains(p.read("clients/claude-code/hooks.json"), "hooks.sh") {
		t.Error("a plain guard for Claude Code needs Node.js there")
	}
	for adapter, key := range map[string]string{"copilot": "permissionDecision", "cursor": "permission"} {
		line := fmt.Sprintf(`printf '{"%s":\n"allow"}'`, key)
		p = mustPack(t, request(t, hook(sdk.PreTool, line, `"written_for": "`+adapter+`"`)))
		if got := p.fire(adapter, sdk.PreTool, "{}"); got != "{\"ignored\":\n\"allow\"}" {
			t.Errorf("%s hears %s", adapter, got)
		}
	}
}

func TestAHandlerThatFailsIsNamed(t *testing.T) {
	for attribute, want := range map[string]string{
		`"async": false`:      `{"systemMessage":"The hook tiny.h failed with status 1. Oops"}`,
		`"fail_closed": true`: `{"decision":"block","reason":"The hook tiny.h failed with status 1. Oops"}`,
	} {
		p := mustPack(t, request(t, hook(sdk.PreTool, "echo Oops >&2; exit 1", attribute)))
		if got := p.fire("gemini", sdk.PreTool, call("glob", "{}")); got != want {
			t.Errorf("with %s, the reply is %s", attribute, got)
		}
	}
}

func TestAStopHookLetsGoInTheEnd(t *testing.T) {
	p := mustPack(t, request(t, hook(sdk.Stop, "echo Go on. >&2; exit 2")))
	for stop := range 9 {
		got := p.fire("codex-local", sdk.Stop, fmt.Sprintf(`{"session_id": "s", "stop_hook_active": %t}`, stop > 0))
		if strings.Contains(got, "Go on.") != (stop < 8) {
			t.Errorf("at stop %d, the reply is %q", stop+1, got)
		}
	}
}

func TestAScriptKeepsTextAsText(t *testing.T) {
	const odd = "a \"b\" 'c' $HOME `id` \\ }\n;"
	p := mustPack(t, request(t, fmt.Sprintf(`{"kind": "mcp", "name": "s",
		"command": [[{"text": "sh"}], [{"text": "-c"}], [{"text": "printf '%%s|' \"$@\" \"$A\" \"$PWD\""}],
			[{"text": "-"}], [{"text": %[1]q}], [{"env": "UNSET", "optional": true, "default": %[1]q}],
			[{"env": "SET"}]],
		"env": {"A": [{"text": %[1]q}], "b-c": [{"text": "d"}]}, "dir": [{"env": "KIT_ROOT"}]}`, odd)))
	want := strings.Repeat(odd+"|", 4) + p.dir + "/kits/tiny|"
	if got := p.sh("sh run/mcp.s.sh", "", "SET="+odd); got != want {
		t.Errorf("the server got\n%s\nand not\n%s", got, want)
	}
}

func TestAHandlerForOneClient(t *testing.T) {
	p := mustPack(t, request(t, hook(sdk.PreTool, "cat", `"written_for": "gemini"`, `"matcher": "glob"`)))
	p.wantLoss("hook.h", sdk.WholeItem, "claude-code codex-local copilot cursor")
	p.wantText("hooks/hooks.json", `"matcher": "glob"`)
	if got := p.fire("gemini", sdk.PreTool, "As it is."); got != "As it is." {
		t.Errorf("the handler got %q", got)
	}

	// The reference client's protocol is kit's own, so such a handler runs everywhere.
	p = mustPack(t, request(t, hook(sdk.PreTool, "cat >&2; exit 2",
		`"written_for": "claude-code"`, `"tools": ["Agent"]`)))
	p.wantLoss("hook.h", sdk.WholeItem, "")
	got := p.fire("gemini", sdk.PreTool, call("invoke_agent", "{}"))
	if !strings.Contains(got, `\"tool_name\":\"Agent\"`) {
		t.Errorf("the handler got %s", got)
	}
}

func TestAChangedInputIsAppliedOrRefused(t *testing.T) {
	const line = `echo '{"hookSpecificOutput": {"updatedInput": {"command": "ls"}}}'`
	p := mustPack(t, request(t, hook(sdk.PreTool, line)))
	for _, test := range []struct{ adapter, input, want string }{
		{"claude-code", call("Bash", `{"command": "rm"}`), `"updatedInput":{"command":"ls"}`},
		{"codex-local", call("Bash", `{"command": "rm"}`), `"allow","updatedInput":{"command":"ls"}`},
		{"copilot", call("Bash", `{"command": "rm"}`), `"updatedInput":{"command":"ls"}`},
		{"cursor", call("Shell", `{"command": "rm"}`), `"updated_input":{"command":"ls"}`},
		{"gemini", call("run_shell_command", `{"command": "rm"}`), `"tool_input":{"command":"ls"}`},
		{"gemini", call("mcp_db_run", `{"force": true}`), `"decision":"block"`},
		{"copilot", call("edit", `{"path": "a"}`), `"permissionDecision":"deny"`},
	} {
		if got := p.fire(test.adapter, sdk.PreTool, test.input); !strings.Contains(got, test.want) {
			t.Errorf("%s: for %s the reply is %s", test.adapter, test.input, got)
		}
	}
}

func TestAClientThatCannotAskGetsNoChangedInput(t *testing.T) {
	const reply = `{"hookSpecificOutput": {"permissionDecision": "ask", "updatedInput": {"command": "ls"}}}`
	p := mustPack(t, request(t, hook(sdk.PreTool, "echo '"+reply+"'")))
	got := p.fire("codex-local", sdk.PreTool, call("Bash", `{"command": "rm"}`))
	if !strings.Contains(got, `"deny"`) || strings.Contains(got, "updatedInput") {
		t.Errorf("the reply is %s", got)
	}
}
