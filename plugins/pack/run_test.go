package pack

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// fire runs the one entry that a client has for an event, as that client would, and returns what it printed.
func (p packed) fire(adapter string, event sdk.Event, input string) string {
	p.Helper()
	system.Need(p.T, "node")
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

func TestAHandlerGetsTheFileOfAShellCommand(t *testing.T) {
	const reply = `{"hookSpecificOutput": {"updatedInput": {"command": "ls", "file_path": "x"}}}`
	p := mustPack(t, request(t, hook(sdk.PreTool, "cat >seen; echo '"+reply+"'", `"tools": ["Read(.env)"]`)))
	got := p.fire("claude-code", sdk.PreTool, call("Bash", `{"command": "cat sub/.env"}`))
	if !strings.Contains(got, `"updatedInput":{"command":"ls"}`) {
		t.Errorf("the reply is %s", got)
	}
	p.wantText("seen", `"file_path":"/`, `/my plugin/sub/.env"`)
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
		`"async": false`:   `{"systemMessage":"The hook tiny.h failed with status 1. Oops"}`,
		`"required": true`: `{"decision":"block","reason":"The hook tiny.h failed with status 1. Oops"}`,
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
	// Each shell of Windows has its own way to spell a folder.
	got := p.sh("sh run/mcp.s.sh", "", "SET="+odd)
	want, dir := strings.Repeat(odd+"|", 4), filepath.Base(p.dir)+"/kits/tiny|"
	if !strings.HasPrefix(got, want) || !strings.HasSuffix(filepath.ToSlash(got), dir) {
		t.Errorf("the server got\n%s\nand not\n%s", got, want+dir)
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

func TestClaudeCodeHearsAnAnswerAsKitReadsIt(t *testing.T) {
	const deny = `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`
	p := mustPack(t, request(t, hook(sdk.PreTool, deny, `"tools": ["Bash"]`)))
	if got := p.fire("claude-code", sdk.PreTool, call("Bash", "{}")); !strings.Contains(got, `"PreToolUse"`) {
		t.Errorf("the reply does not name its event: %s", got)
	}
	got := p.sh(`CLAUDE_PLUGIN_ROOT=. PATH=/none /bin/sh run/hooks.sh claude-code pre_tool || echo failed`, "")
	if !strings.Contains(got, "needs Node.js") || !strings.HasSuffix(got, "failed") {
		t.Errorf("without Node.js, the script says %q", got)
	}
	p.wantText("clients/claude-code/hooks.json", "pre_tool"+orRefuse)
}

func TestAGuardSeesTheOriginalInputAndThatWhichRuns(t *testing.T) {
	named := func(name, text string) string { return strings.Replace(text, `"h"`, `"`+name+`"`, 1) }
	change := func(from, to string) string {
		line := `echo '{"hookSpecificOutput":{"updatedInput":{"command":"` + to + `"}}}'`
		return named(from, hook(sdk.PreTool, line, `"tools": ["Bash(`+from+`)"]`))
	}
	guard := hook(sdk.PreTool, "exit 2", `"tools": ["Bash(raw)", "Bash(bad)"]`)
	p := mustPack(t, request(t, change("raw", "ok"), guard, change("alias", "bad"), change("b", "a"), change("a", "b")))
	for command, want := range map[string]string{"raw": `"deny"`, "alias": `"deny"`, "a": `{"command":"a"}`} {
		got := p.fire("claude-code", sdk.PreTool, call("Bash", `{"command": "`+command+`"}`))
		if !strings.Contains(got, want) {
			t.Errorf("for %s the reply is %s", command, got)
		}
	}
}

func TestAnAnswerThatCannotBeReadIsAFailure(t *testing.T) {
	for printed, fails := range map[string]bool{
		`{"decision":"block",`: true, "checking\n" + `{"decision":"block"}`: true, "checked {a,b}.go": false,
	} {
		p := mustPack(t, request(t, hook(sdk.PreTool, "echo '"+printed+"'", `"required": true`)))
		if got := p.fire("claude-code", sdk.PreTool, call("Bash", "{}")); strings.Contains(got, "deny") != fails {
			t.Errorf("for %q the reply is %q", printed, got)
		}
	}
}

func TestAHandlerOutlivesTheEndOfASession(t *testing.T) {
	system.Need(t, "node")
	// The handler cannot end before the runner has.
	p := mustPack(t, request(t, hook(sdk.SessionEnd, "echo ended >pipe")))
	p.sh("mkfifo pipe", "")
	p.fire("claude-code", sdk.SessionEnd, "{}")
	if got := p.sh("cat pipe", ""); got != "ended" {
		t.Errorf("the handler wrote %q", got)
	}
}

func TestACloneKeepsItsLineEnds(t *testing.T) {
	p := mustPack(t, request(t, hook(sdk.Stop, "true")))
	got := p.sh(`echo true >kits/tiny/a.sh; echo '* text eol=crlf' >.gitattributes
		git init -q; git add -A 2>/dev/null; git -c core.autocrlf=true checkout-index -a --prefix=clone/
		diff -r run clone/run && diff -r kits clone/kits && echo same`, "")
	if got != "same" {
		t.Error(got)
	}
}

func TestACodexServerStartsInItsDirOrIsWithheld(t *testing.T) {
	p := mustPack(t, request(t,
		`{"kind": "mcp", "name": "own", "command": [[{"env": "KIT_ROOT"}, {"text": "/a"}]], "dir": [{"text": "sub"}]}`))
	p.wantLoss("mcp.own", sdk.WholeItem, "codex-local")

	req := request(t, `{"kind": "mcp", "name": "db", "command": [[{"text": "pwd"}]], "dir": [{"text": "sub"}]}`)
	req.Servers[0] = servers.ThroughLauncher(req.Servers[0])
	p = mustPack(t, req)
	var file struct {
		Servers map[string]struct {
			Args []string
			Cwd  string
		} `json:"mcpServers"`
	}
	if err := json.Unmarshal([]byte(p.read("clients/codex-local/mcp.json")), &file); err != nil {
		t.Fatal(err)
	}
	entry := file.Servers["db"]
	got := p.sh("mkdir -p project/sub; cd project; sh "+shell.Join(entry.Args), "")
	if entry.Cwd != "" || !strings.HasSuffix(got, "/project/sub") {
		t.Errorf("%+v starts in %s", entry, got)
	}
}
