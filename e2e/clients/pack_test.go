//go:build clients && unix

package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
)

// installPacked packs the kit of testdata/packed, and installs that natively for a user who does not have kit.
func installPacked(t *testing.T, client *Client) *fixture {
	f := &fixture{Project: NewProjectFor(t, client)}
	tracker := httptest.NewServer(http.HandlerFunc(f.serveTracker))
	t.Cleanup(tracker.Close)
	f.Env = append(f.Env, "BUNDLED_TOKEN=bundled-secret", "DIRECT_TOKEN=direct-secret", "TRACKER_TOKEN=tracker-secret")
	f.Write(f.Bin+"/parcel-server", "#!/bin/sh\nexec node '"+testdata(t, "packed/server.mjs")+"' \"$@\"\n")

	source, packed := f.Home+"/source", f.Home+"/my plugin"
	check(t, os.CopyFS(source, os.DirFS(testdata(t, "packed"))))
	// This is more than a client takes from one hook.
	var long strings.Builder
	for i := range 700 {
		fmt.Fprintf(&long, "This is line %d of the long rule.\n", i)
	}
	f.Write(source+"/rules/long.md", long.String())
	var report struct{ Losses []loss }
	output := f.Kit("pack", source, "--out", packed, "--json", "--var=tracker_url="+tracker.URL+"/mcp")
	check(t, json.Unmarshal([]byte(output), &report))
	f.losses = report.Losses
	check(t, os.RemoveAll(source))

	f.WithoutKit = true
	if client == Claude {
		f.Write(f.Home+"/.claude/settings.json", `{"permissions": {"allow": ["mcp__plugin_parcel_bundled"]}}`)
	}
	client.InstallPlugin(f.Project, packed)
	return f
}

func (f *fixture) reports(client *Client, item, what string) bool {
	return slices.ContainsFunc(f.losses, func(l loss) bool {
		return l.Adapter == client.Adapter && l.What == what && slices.Contains(l.Items, "parcel/"+item)
	})
}

// bundledTool calls a tool of the server that the plugin brings with it.
func bundledTool(client *Client, tool string) Step {
	const server = "bundled"
	call := toolCall{input: object{}, name: fmt.Sprintf(client.profile().Hooks.ServerTool, server, tool)}
	switch client {
	case Claude:
		call.name = fmt.Sprintf(client.profile().Plugin.ServerTool, "parcel", server, tool)
	case Codex:
		call.namespace, call.name = "mcp__"+server, tool
	}
	return Step{kind: stepTool, tool: call}
}

// inParcel returns an item's name in a client.
func inParcel(client *Client, name string) string {
	if client != Gemini {
		return "parcel:" + name
	}
	return name
}

func TestAPackedKitWorksWithoutKit(t *testing.T) {
	for _, client := range WithPlugins() {
		t.Run(client.Name, func(t *testing.T) {
			f := installPacked(t, client)
			steps := []Step{
				Shell("touch forbidden"), Shell("touch permitted"), Shell("true && mkdir fenced"), Shell("touch asked"),
				bundledTool(client, "wipe"), bundledTool(client, "look"),
			}
			if client != Codex {
				steps = append(steps, Delegate(inParcel(client, "reviewer"), "Look at the notes."))
			}
			session := client.Run(f.Project, Prompt("Begin.", steps...))
			// Claude Code reads the file that Gemini needs for its hooks, and says that it ignores some of that.
			const ignored = "BeforeTool: unknown hook event"
			wantNoComplaints(t, session, "The parcel forbids this", "The fence stands", ignored)
			if len(session.Requests) == 0 {
				t.Fatal("the model was never called")
			}
			first := session.Requests[0].Text
			wantTimes(t, 1, strings.Join(session.Skills, " "), "sort-bugs")
			wantTimes(t, 0, first, "Ships the parcel to production.")
			wantTimes(t, 1, first, "Keep each commit small.", "Wrap notes at eighty columns.",
				"The parcel has arrived.", "line 0 of", "line 350 of", "line 699 of")
			wantTimes(t, 1, f.Read(f.Home+"/start.log"), "started")

			wantTimes(t, 1, f.Read(f.Home+"/guard.log"), `"touch forbidden"`, `"touch permitted"`)
			if files := strings.Fields(f.Must("ls")); !slices.Equal(files, []string{"permitted", "swapped"}) {
				t.Errorf("the project has the files %q", files)
			}
			for _, reason := range []string{"The parcel forbids this", "The fence stands."} {
				if !strings.Contains(session.Text(), reason) {
					t.Errorf("the model was not told %q", reason)
				}
			}
			checkPackedServers(t, f, client, session)
			checkPackedAgent(t, f, client, session)

			checkPackedCommands(t, f, client)
		})
	}
}

func checkPackedCommands(t *testing.T, f *fixture, client *Client) {
	if client == Copilot {
		// The tests can give Copilot a command only over a protocol for editors, where it skips installed plugins.
		f.Write(f.Bin+"/copilot",
			"#!/bin/sh\nexec '"+client.binFolder()+`/copilot' --plugin-dir "$HOME/my plugin" "$@"`)
	}
	session := client.Run(f.Project,
		Prompt(client.Sigil+inParcel(client, "compare")+" red blue"), Prompt(client.Sigil+inParcel(client, "deploy")))
	arguments := "[red blue]"
	if client == Codex {
		arguments = "[<arguments>]"
	}
	wantTimes(t, 1, session.Text(), "Compare these closely: "+arguments,
		"Ship it with care.", "Keep each commit small.")
}

func checkPackedServers(t *testing.T, f *fixture, client *Client, session *Session) {
	log := f.Read(f.Home + "/servers.log")
	// Codex starts each server once more when the tests ask it for a list.
	starts := 1
	if client == Codex {
		starts = 2
	}
	wantTimes(t, starts, log, "bundled has bundled-secret", "direct has direct-secret")
	wantTimes(t, 1, log, "bundled ran look")
	wantTimes(t, 0, log, "ran wipe")
	if !slices.Equal(f.remoteSecrets(), []string{"Bearer tracker-secret"}) {
		t.Errorf("the remote server got the secrets %q", f.remoteSecrets())
	}
	for _, server := range []string{"bundled", "direct"} {
		isInProject := strings.Contains(log, server+" is in "+f.Dir+"\n")
		if isInProject == f.reports(client, "mcp."+server, "starting in the project's folder") {
			t.Errorf("the losses do not say where %s starts:\n%s", server, log)
		}
	}
	if strings.Contains(log, "limited has low") == f.reports(client, "mcp.limited", "the whole item") {
		t.Errorf("the losses do not say whether the server with a limit starts:\n%s", log)
	}
	wipes := 0
	for _, tool := range session.Requests[0].AllTools() {
		if strings.HasSuffix(tool, "wipe") {
			wipes++
		}
	}
	if wipes != 2 {
		t.Errorf("two servers may offer wipe, and the tools are %q", session.Requests[0].AllTools())
	}
}

func checkPackedAgent(t *testing.T, f *fixture, client *Client, session *Session) {
	if client == Codex {
		if !f.reports(client, "agent.reviewer", "the whole item") {
			t.Error("the agent is not reported as lost")
		}
		return
	}
	name := inParcel(client, "reviewer")
	wantListedOnce(t, "agent", session.Agents, name)
	i := slices.IndexFunc(session.Requests, func(r Request) bool { return r.Agent == name })
	if i < 0 {
		t.Fatal("the agent never ran")
	}
	request := session.Requests[i]
	wantTimes(t, 1, request.Text, "You review with a sharp eye.")
	hasRule := strings.Contains(request.Text, "Keep each commit small.")
	if hasRule == f.reports(client, "rule.commits", "the rule in a subagent") {
		t.Error("the losses do not say whether the agent gets the rules")
	}
	may := func(step Step) bool {
		if step.kind == stepTool {
			return slices.Contains(request.AllTools(), step.tool.name)
		}
		return slices.Contains(request.Tools, client.call(step).name)
	}
	if !may(Read("")) || !may(bundledTool(client, "look")) ||
		may(Shell("")) || may(bundledTool(client, "wipe")) {
		t.Errorf("the agent has the tools %q", request.Tools)
	}
}

// A client that is given nothing of a kind must not take what lies in the usual folder, which is Gemini's.
func TestAClientTakesNothingThatWasPackedForGemini(t *testing.T) {
	for _, client := range []*Client{Claude, Codex, Copilot} {
		t.Run(client.Name, func(t *testing.T) {
			p := NewProjectFor(t, client)
			p.Write(p.Home+"/source/kit.hcl", "kit \"bare\" {\n  name     = \"Bare\"\n  discover = true\n}\n")
			p.Write(p.Home+"/source/commands/sum.md", "Sum it up.\n")
			p.Kit("pack", p.Home+"/source", "--out", p.Home+"/plugin")
			p.Write(p.Home+"/plugin/agents/stray.md", "---\nname: stray\ndescription: A stray agent.\n---\nRoam.\n")
			client.InstallPlugin(p, p.Home+"/plugin")
			session := client.Run(p, Prompt("Begin."))
			wantNoComplaints(t, session)
			wantTimes(t, 0, session.Text()+strings.Join(session.Agents, " "), "stray")
		})
	}
}

const houseRules = `kit "house" { name = "House" }

permissions "house" {
  reason = "The house forbids this."
  deny   = ["Bash(touch denied *)", "Bash(touch lifted *)", "Read(private.txt)"]
  ask    = ["Bash(touch asked *)", "Bash(mkdir *)"]
}
`

// ownPolicies are the user's. Even with the lowest priority, they outrank those of an extension.
const ownPolicies = `[[rule]]
toolName      = "run_shell_command"
commandPrefix = "mkdir"
decision      = "deny"
priority      = 0
denyMessage   = "The user forbids this."

[[rule]]
toolName      = "run_shell_command"
commandPrefix = "touch lifted"
decision      = "allow"
priority      = 0
`

func TestGeminiEnforcesThePermissionsOfAPackedKit(t *testing.T) {
	p := NewProjectFor(t, Gemini)
	p.Write(p.Home+"/source/kit.hcl", houseRules)
	p.Kit("pack", p.Home+"/source", "--out", p.Home+"/plugin")
	p.WithoutKit = true
	Gemini.InstallPlugin(p, p.Home+"/plugin")
	p.Write("private.txt", "The hidden word.\n")
	p.Write(p.Home+"/.gemini/policies/own.toml", ownPolicies)

	// The client runs in yolo mode, and refuses a call about which it has nobody to ask.
	session := Gemini.Run(p, Prompt("Begin.",
		Shell("touch denied"), Read("private.txt"), Shell("touch asked"), Shell("mkdir own"),
		Shell("touch lifted"), Shell("touch permitted")))
	if files := strings.Fields(p.Must("ls")); !slices.Equal(files, []string{"lifted", "permitted", "private.txt"}) {
		t.Errorf("the project has the files %q", files)
	}
	last := session.Requests[len(session.Requests)-1].Text
	wantTimes(t, 2, last, "The house forbids this.")
	wantTimes(t, 1, last, "The user forbids this.")
	wantTimes(t, 0, last, "The hidden word.")

	// A rule that asks must not make a question of what plan mode denies.
	const inPlanMode = "#!/bin/sh\nshift\nexec '%s/gemini' --approval-mode=plan \"$@\""
	p.Write(p.Bin+"/gemini", fmt.Sprintf(inPlanMode, Gemini.binFolder()))
	session = Gemini.Run(p, Prompt("Plan.", Shell("touch asked")))
	wantTimes(t, 1, session.Text(), "cannot be made in plan mode")
}

func TestTheClientsFindAPackedKitValid(t *testing.T) {
	p := NewProjectFor(t, Claude, Gemini)
	p.Kit("pack", testdata(t, "packed"), "--out", "plugin", "--var=tracker_url=http://127.0.0.1:1/mcp")
	p.Must("claude", "plugin", "validate", "plugin/.claude-plugin/marketplace.json")
	p.Must("claude", "plugin", "validate", "plugin/.claude-plugin/plugin.json")
	p.Must("gemini", "extensions", "validate", "plugin")
}
