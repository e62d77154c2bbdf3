//go:build clients && unix

package clients

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// handler speaks only Claude Code's protocol.
const handler = `const input = JSON.parse(require("fs").readFileSync(0, "utf8"))
const event = input.hook_event_name
const seen = [event, input.tool_name, input.prompt].filter(Boolean).join(" ")
require("fs").appendFileSync(process.env.HOME + "/events.log", seen + "\n")
if (event === "Stop") {
  if (!input.stop_hook_active) console.log(JSON.stringify({ decision: "block", reason: "Carry on." }))
} else if (input.prompt === "Refuse me.") {
  console.log(JSON.stringify({ decision: "block", reason: "Not that prompt" }))
} else if (event !== "PreToolUse") {
  const hookSpecificOutput = { hookEventName: event, additionalContext: "Context from " + event }
  console.log(JSON.stringify({ hookSpecificOutput }))
}
`

func TestOneHandlerServesEveryBasicEventOnEveryClient(t *testing.T) {
	eachClient(t, func(t *testing.T, client *Client) {
		p := NewProject(t)
		installHooks(p, client, handler, sdk.BasicEvents()...)
		activate := []string{"activate"}
		for _, name := range clients.Names() {
			activate = append(activate, "--adapter="+name)
		}
		p.Kit(activate...)

		session := client.Run(p, Prompt("Begin.", Shell("echo hello")))
		wantNoComplaints(t, session, "Carry on.")
		// Gemini and Copilot also show the stop hook's reason to the prompt hook.
		got := strings.ReplaceAll(p.Read(p.Home+"/events.log"), "UserPromptSubmit Carry on.\n", "")
		const want = "SessionStart\nUserPromptSubmit Begin.\nPreToolUse Bash\nPostToolUse Bash\nStop\nStop\n"
		if got != want {
			t.Errorf("the handler saw\n%swant\n%s", got, want)
		}
		if len(session.Requests) != 3 {
			t.Fatalf("the model got %d requests, not one each for the prompt, the tool and the stop",
				len(session.Requests))
		}
		wantTimes(t, 1, session.Requests[1].Text,
			"Context from SessionStart", "Context from UserPromptSubmit", "Context from PostToolUse")

		session = client.Run(p, Prompt("Refuse me."))
		if len(session.Requests) > 0 {
			t.Error("a refused prompt reached the model")
		}
	})
}

// furtherHandler notes what each event is about, and sends a subagent back to work once.
const furtherHandler = `const input = JSON.parse(require("fs").readFileSync(0, "utf8"))
const event = input.hook_event_name
const about = input.tool_name ?? input.agent_type ?? input.trigger ?? input.notification_type ?? input.reason
require("fs").appendFileSync(process.env.HOME + "/events.log", event + " " + about + "\n")
if (event === "SubagentStop") {
  if (input.agent_type && !input.stop_hook_active) console.log('{"decision": "block", "reason": "Check it again."}')
} else {
  const hookSpecificOutput = { hookEventName: event, additionalContext: "Context from " + event }
  console.log(JSON.stringify({ hookSpecificOutput }))
}
`

// installHooks activates a kit with an agent, and with one handler for each of the events.
func installHooks(p *Project, client *Client, handler string, events ...sdk.Event) {
	manifest := "kit \"events\" { name = \"Events\" }\nagent \"helper\" {}\n"
	for i, event := range events {
		const hook = "hook \"on-%d\" {\n  event = %q\n  command = [\"node\", \"${kit.root}/handler.cjs\"]\n}\n"
		manifest += fmt.Sprintf(hook, i, event)
	}
	p.Write(p.Home+"/events/kit.hcl", manifest)
	p.Write(p.Home+"/events/agents/helper.md", "---\ndescription: Helps.\n---\nHelp.\n")
	p.Write(p.Home+"/events/handler.cjs", handler)
	p.Kit("install", p.Home+"/events", "--adapter="+client.Adapter)
}

// Claude Code and Gemini notify only a person at a terminal, so no script can have them do it.
func TestTheFurtherEventsReachTheirHandlers(t *testing.T) {
	const failure, start, stop = "PostToolUseFailure Read", "SubagentStart helper", "SubagentStop helper"
	const compact, end = "PreCompact manual", "SessionEnd other"
	for client, want := range map[*Client][]string{
		Claude:  {failure, start, stop, compact, end},
		Codex:   {start, stop, compact, end},
		Copilot: {failure, start, stop, compact, end, "Notification shell_completed"},
		Gemini:  {compact, "SessionEnd prompt_input_exit"},
	} {
		t.Run(client.Name, func(t *testing.T) {
			p := NewProject(t)
			installHooks(p, client, furtherHandler, sdk.FurtherEvents()...)
			seen := func() string { return p.Read(p.Home + "/events.log") }
			// Codex does not wait for a subagent, so the model does.
			hasEnded := func() bool { return client != Codex || strings.Count(seen(), stop) > 1 }
			steps := []Step{Read(p.Dir + "/missing"), Delegate("helper", "Do the errand."), Say("Done.").Once(hasEnded)}
			if client == Copilot {
				// Copilot notifies between two calls, once a command in the background has ended.
				const command = "sleep 1; touch ended"
				inBackground := Tool("bash", object{"command": command, "description": "Waits", "mode": "async"})
				await := Shell("until test -f ended; do sleep 0.1; done")
				steps = append([]Step{inBackground, await}, steps...)
			}
			session := client.Run(p, Prompt("Begin.", steps...))
			client.Run(p, Prompt("Talk."), Prompt("/compact"))
			for _, line := range want {
				if !strings.Contains(seen(), line+"\n") {
					t.Errorf("the handler did not see %q, but only\n%s", line, seen())
				}
			}
			var toAgent, toMain string
			for _, request := range session.Requests {
				if request.Agent == "" {
					toMain += request.Text
				} else {
					toAgent += request.Text
				}
			}
			if slices.Contains(want, failure) && !strings.Contains(toMain, "Context from PostToolUseFailure") {
				t.Error("the model was not told what the handler said of the failure")
			}
			for _, text := range []string{"Context from SubagentStart", "Check it again."} {
				if slices.Contains(want, start) && !strings.Contains(toAgent, text) {
					t.Errorf("the subagent was not told %q", text)
				}
			}
		})
	}
}

const rewriter = `const input = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input
const changed = (text) => text?.replace("asked", "changed")
const updatedInput = { ...input, command: changed(input.command), file_path: changed(input.file_path) }
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } }))
`

func TestAChangedInputIsWhatRuns(t *testing.T) {
	for _, client := range append(All(), Kilo, Qwen, CodeBuddy, Droid, Pi) {
		t.Run(client.Name, func(t *testing.T) {
			p := NewProjectFor(t, client)
			installHooks(p, client, rewriter, sdk.PreTool)
			p.Write("asked.txt", "The first text.")
			p.Write("changed.txt", "The second text.")
			session := client.Run(p, Prompt("Begin.", Shell("echo ran >asked.log"), Read(p.Dir+"/asked.txt")))
			if p.Read("asked.log") != "" || strings.Contains(session.Text(), "The first text.") {
				t.Error("a call ran as the model made it")
			}
			if client.profile().Hooks.Rewrite == "" {
				wantTimes(t, 2, session.Text(), "Make the call again with this input")
				return
			}
			if p.Read("changed.log") != "ran\n" {
				t.Error("the changed command did not run")
			}
			wantTimes(t, 1, session.Text(), "The second text.")
		})
	}
}

// A changed input must not be a way around the client's own permissions.
func TestAChangedInputApprovesNothing(t *testing.T) {
	for client, args := range map[*Client][]string{
		Claude: {"--permission-mode=manual", "--print"}, Copilot: {"--trust-folder", "--prompt"},
		Codex: {"exec", "--sandbox=read-only"}, CodeBuddy: {"--model=mock", "--print"},
		Droid: {"exec", "--model=custom:mock"},
	} {
		t.Run(client.Name, func(t *testing.T) {
			p := NewProjectFor(t, client)
			const noting = `require("fs").appendFileSync(process.env.HOME + "/events.log", "ran")` + "\n"
			installHooks(p, client, rewriter+noting, sdk.PreTool)
			client.Run(p, Prompt("Approve the hooks."))
			p.Script(Shell("echo ran >asked.log"))
			p.start(client.Name, append(args, "Begin.")...).finish()
			if p.Read(p.Home+"/events.log") == "" {
				t.Fatal("the handler did not run")
			}
			if p.Read("asked.log")+p.Read("changed.log") != "" {
				t.Error("the command ran without the person's approval")
			}
		})
	}
}

// Each guard reads only its own client's input, and answers only in that client's form.
func TestAPluginsGuardHoldsInEveryClient(t *testing.T) {
	plugins := []struct{ name, manifest, hooks, test, refusal string }{
		{
			"claude", ".claude-plugin/plugin.json",
			`{"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "node ${CLAUDE_PLUGIN_ROOT}/g.cjs"}]}]}`,
			`input.tool_name === "Bash" && input.tool_input.command`,
			`{ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: why } }`,
		},
		{
			"codex", ".codex-plugin/plugin.json",
			`{"PreToolUse": [{"matcher": "^Bash$", "hooks": [{"command": "node $PLUGIN_ROOT/g.cjs"}]}]}`,
			`process.env.PLUGIN_DATA && input.tool_input.command`, `{ decision: "block", reason: why }`,
		},
		{
			"copilot", ".github/plugin/plugin.json", `{"preToolUse": [{"matcher": "bash", "bash": "node g.cjs"}]}`,
			`input.toolName === "bash" && input.toolArgs.command`,
			`{ permissionDecision: "deny", permissionDecisionReason: why }`,
		},
		{
			"cursor", ".cursor-plugin/plugin.json", `{"beforeShellExecution": [{"command": "node ./g.cjs"}]}`,
			`input.conversation_id && input.command`, `{ permission: "deny", agent_message: why }`,
		},
		{
			"gemini", "gemini-extension.json",
			`{"BeforeTool": [{"matcher": "run_.*", "hooks": [{"command": "node ${extensionPath}/g.cjs"}]}]}`,
			`input.tool_name === "run_shell_command" && input.tool_input.command`, `{ decision: "deny", reason: why }`,
		},
	}
	const guard = `const input = JSON.parse(require("fs").readFileSync(0, "utf8"))
const why = "Refused by the guard for %[1]s"
if ((%[2]s).includes("for-%[1]s")) console.log(JSON.stringify(%[3]s))
`
	eachClient(t, func(t *testing.T, client *Client) {
		p := NewProject(t)
		steps := []Step{Shell("echo ran >allowed")}
		for _, plugin := range plugins {
			dir := p.Home + "/for-" + plugin.name
			p.Write(dir+"/"+plugin.manifest, encode(object{"name": "for-" + plugin.name}))
			p.Write(dir+"/hooks/hooks.json", `{"hooks": `+plugin.hooks+`}`)
			p.Write(dir+"/g.cjs", fmt.Sprintf(guard, plugin.name, plugin.test, plugin.refusal))
			p.Kit("install", dir, "--adapter="+client.Adapter)
			steps = append(steps, Shell("echo ran >for-"+plugin.name))
		}
		session := client.Run(p, Prompt("Begin.", steps...))
		if p.Read("allowed") == "" {
			t.Error("a harmless command was refused")
		}
		for _, plugin := range plugins {
			if p.Read("for-"+plugin.name) != "" {
				t.Errorf("the guard for %s did not hold", plugin.name)
			}
			wantTimes(t, 1, session.Text(), "Refused by the guard for "+plugin.name)
		}
	})
}

// Claude Code and Gemini read a project's hooks only in its root, which kit doctor points out.
func TestHooksAndServersWorkFromASubfolder(t *testing.T) {
	for _, client := range []*Client{Codex, Copilot, Opencode} {
		t.Run(client.Name, func(t *testing.T) {
			f := newFixture(t, client, setting{alone: true})
			f.Write("deep folder/file.txt", "")
			f.StartDir = f.Dir + "/deep folder"
			session := client.Run(f.Project, Prompt("Begin.", Shell("touch forbidden")))
			wantNoComplaints(t, session, denial)
			wantListedOnce(t, "server", session.Servers, "bundled")
			wantTimes(t, 1, session.Text(), denial, alwaysOnRule)
		})
	}
}

// Copilot joins the names of a server and its tool with a hyphen, which both may have too.
func TestAGuardKnowsAServersToolOnCopilot(t *testing.T) {
	f := newFixture(t, Copilot, setting{alone: true})
	f.Write(f.Home+"/guard/kit.hcl", `kit "guard" { name = "Guard" }
hook "named" {
  event   = "pre_tool"
  tools   = ["mcp__bundled__ping-me"]
  command = "echo Not that tool >&2; exit 2"
}
hook "all" {
  event   = "pre_tool"
  command = "cat >>calls.log"
}
`)
	f.Kit("install", f.Home+"/guard")
	turn := Prompt("Begin.", Tool("bundled-ping-me", object{}), Tool("direct-ping-me", object{}))
	session := Copilot.Run(f.Project, turn)
	wantTimes(t, 1, session.Requests[len(session.Requests)-1].Text, "Not that tool")
	wantTimes(t, 1, f.Read("calls.log"), `"mcp__bundled__ping-me"`, `"mcp__direct__ping-me"`)
}
