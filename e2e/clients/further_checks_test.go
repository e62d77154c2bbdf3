//go:build clients && unix

package clients

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk"
)

// support returns what the client's adapter says of a kind of item, and whether it claims it in this scope.
func (c *conversation) support(kind sdk.Kind) (sdk.Support, bool) {
	for _, adapter := range builtin.All() {
		about := adapter.Describe()
		for _, support := range about.Support {
			if about.Name == c.client.Adapter && support.Kind == kind {
				return support, c.how.global || !strings.HasPrefix(support.Limits, "Only with --global")
			}
		}
	}
	return sdk.Support{}, false
}

// checkClaims ties the losses, from which the other checks take what they expect, to what the adapter claims.
func (c *conversation) checkClaims() {
	for kind, items := range map[sdk.Kind][]string{
		sdk.KindRule:    {"fixture/rule.commits", "fixture/rule.note-style"},
		sdk.KindSkill:   {"fixture/skill.sort-bugs", "fixture/skill.write-notes"},
		sdk.KindCommand: {"fixture/command.compare", "strict/command.weigh"},
		sdk.KindAgent:   {"fixture/agent.reviewer", "fixture/agent.helper", "strict/agent.historian"},
		sdk.KindServer:  {"fixture/mcp.bundled", "fixture/mcp.direct"},
		sdk.KindHook:    {"fixture/hook.guard", "strict/hook.files", "strict/hook.any"},
	} {
		_, claimed := c.support(kind)
		for _, item := range items {
			if claimed != c.gets(item) {
				c.t.Errorf("%s: the kind is claimed: %t, and the item is lost: %t", item, claimed, !c.gets(item))
			}
		}
	}
}

func (c *conversation) checkRules() {
	first, last := c.session.Requests[0].Text, c.session.Text()
	wantTimes(c.t, 1, first, alwaysOnRule)
	wantTimes(c.t, 1, last, alwaysOnRule)
	c.wantLiteral("strict/rule.plain", first,
		"Unread: ${FIXTURE_TOKEN} {env:FIXTURE_TOKEN} {file:private.md} @private.md end.")
	wantTimes(c.t, 0, first, pathRule)
	const pointer = "Before you work on a file that matches"
	isAttached := !c.loses("fixture/rule.note-style", "attaching a rule by path")
	c.wantIf(isAttached, last, pathRule)
	// A client that attaches the rule also sees the pointer, if it shares AGENTS.md with one that does not.
	// One that gets it from kit's hook keeps the pointer, for people who have no kit.
	if !isAttached || c.how.alone {
		c.wantIf(!isAttached || c.client.profile().NeedsRulesFromHook(), last, pointer)
	}
}

func (c *conversation) checkSkills() {
	listed := []string{"a bug report needs a", "Write release notes from the log", "Explains the settings file"}
	if support, _ := c.support(sdk.KindSkill); strings.Contains(support.Limits, "only their names") {
		listed = []string{"sort-bugs", "write-notes", "set-up"}
	}
	c.wantIf(!c.loses("fixture/skill.sort-bugs", "--- in its description"), c.session.Requests[0].Text, listed[0])
	wantTimes(c.t, 1, c.session.Requests[0].Text, listed[1])
	wantTimes(c.t, 1, c.session.Requests[0].Text, listed[2])
	if c.client.loadsSkills() {
		c.wantLiteral("strict/skill.set-up", c.session.Text(),
			"Untouched: ${FIXTURE_TOKEN} {env:FIXTURE_TOKEN} {file:../../../private.md} end.")
	}
	// Kilo tells its model where each skill is, and must have taken its own copy of this one.
	if c.client == Kilo {
		place := captures(c.session.Requests[0].Text, `([^/]*)/skills/set-up/SKILL.md`)
		if len(place) != 1 || place[0] == ".agents" || place[0] == ".claude" {
			c.t.Errorf("Kilo has the skill from %q", place)
		}
	}
	// Only a person starts a command, be it the client's own or one that it finds among another's skills.
	wantTimes(c.t, 0, c.session.Requests[0].Text, "Compare two things")
}

// checkLeaks checks that the model has seen nothing private.
func (c *conversation) checkLeaks() {
	for _, request := range c.session.Requests {
		for _, line := range captures(request.Text, "(.*"+private+".*)") {
			c.t.Errorf("the model got this line: %s", line)
		}
	}
}

func (c *conversation) checkCommand() {
	const command = "strict/command.weigh"
	if !c.gets(command) {
		return
	}
	text := c.session.Requests[0].Text
	all, second := "red green", "green"
	if c.loses(command, "filling in the arguments") {
		all = "<arguments>"
		wantTimes(c.t, 1, text, "red green")
	}
	if c.loses(command, "filling in an argument by position") {
		second = "<argument 2>"
	}
	wantTimes(c.t, 1, text, "Weigh all: ["+all+"]. Weigh second: ["+second+"].")
	c.wantLiteral(command, text, "Inert: !{touch ran} !`touch ran` ${FIXTURE_TOKEN} $FIXTURE_TOKEN "+
		"{env:FIXTURE_TOKEN} $1 $ARGUMENTS $@ ${@:2} {{args}} @{private.md} {file:../../private.md} end.")
	if c.exists("ran") {
		c.t.Error("the client has run literal text")
	}
}

// wantLiteral checks that an item's text has arrived as written, but for what kit may add to keep it text:
// a code span around a mention, and spaces if it has reported them.
func (c *conversation) wantLiteral(item, text, literal string) {
	c.t.Helper()
	added := []string{"`", ""}
	if c.loses(item, "the exact spelling") {
		added = append(added, " ", "")
	}
	bare := strings.NewReplacer(added...)
	if strings.Count(bare.Replace(text), bare.Replace(literal)) != 1 {
		start, _, _ := strings.Cut(literal, " ")
		c.t.Errorf("%s: the model got %q, not %q", item, captures(text, "("+start+".*)"), literal)
	}
}

func (c *conversation) checkAgents() {
	listing := c.session.Requests[1+len(c.client.listsAgents)].Text
	hasAgents := c.gets("fixture/agent.reviewer")
	c.wantIf(hasAgents, listing, "Reviews a change", "Does anything but run commands", "Runs git and nothing else")
	if !hasAgents || !c.client.startsAgents() {
		return
	}
	reviewer, helper, historian := c.requestsOf("reviewer"), c.requestsOf("helper"), c.requestsOf("historian")
	c.wantLiteral("fixture/agent.reviewer", reviewer[0].Text,
		`Review phase ${PHASE} in C:\new\table with ''' and """ intact.`)
	c.wantLiteral("strict/agent.historian", historian[0].Text,
		"Unfilled: ${FIXTURE_TOKEN} {env:FIXTURE_TOKEN} {file:../../private.md} end.")
	wantTimes(c.t, 1, reviewer[len(reviewer)-1].Text, "The text of the notes.")
	if c.loses("fixture/agent.reviewer", "the limit on tools") {
		wantTimes(c.t, 1, reviewer[0].Text, "Do only what these tools can do, whichever tools you have: Read, Grep.")
		return
	}
	shell, read := c.client.call(Shell("")).name, c.client.call(Read("")).name
	if tools := helper[0].Tools; slices.Contains(tools, shell) || !slices.Contains(tools, read) {
		c.t.Errorf("the agent that may do anything but run commands has the tools %v", tools)
	}
	c.wantOnlyTools(reviewer[0], "Read", "Grep")
	if c.loses("strict/agent.historian", "limited by a pattern") {
		c.wantOnlyTools(historian[0])
	} else {
		c.wantOnlyTools(historian[0], "Bash")
	}
	if c.exists("overstepped") {
		c.t.Error("the agent that may only run git has run another command")
	}
}

func (c *conversation) requestsOf(agent string) []Request {
	c.t.Helper()
	requests := slices.DeleteFunc(slices.Clone(c.session.Requests), func(r Request) bool { return r.Agent != agent })
	if len(requests) == 0 {
		c.t.Fatalf("the agent %s never ran", agent)
	}
	return requests
}

// wantOnlyTools checks that an agent has the client's tools for some of kit's names, and no others.
// Where the client has several for one name, any will do.
func (c *conversation) wantOnlyTools(request Request, granted ...string) {
	c.t.Helper()
	var has []string
	for _, name := range request.Tools {
		if !slices.Contains(c.client.givesEveryAgent, name) {
			has = append(has, cmp.Or(c.client.profile().HookTool(name), name))
		}
	}
	slices.Sort(has)
	if !slices.Equal(slices.Compact(has), slices.Sorted(slices.Values(granted))) {
		c.t.Errorf("the agent %s, which is limited to %v, has the tools %v", request.Agent, granted, request.Tools)
	}
}

// secrets returns the secrets that the servers have been given, and those that they are to get. A local server's
// is in the log once for each start.
func (c *conversation) secrets(log string) (got, want []string) {
	for item, secret := range map[string]string{
		"fixture/mcp.bundled": "bundled-secret", "fixture/mcp.direct": "direct-secret",
		"fixture/mcp.tracker": "Bearer tracker-secret", "strict/mcp.ledger": "ledger-secret",
	} {
		if c.gets(item) {
			want = append(want, secret)
		}
	}
	got = append(strings.Fields(c.Read(log)), c.remoteSecrets()...)
	slices.Sort(got)
	slices.Sort(want)
	return got, want
}

func (c *conversation) serversHaveStarted() bool {
	got, want := c.secrets(c.Home + "/secrets.log")
	return len(got) >= len(want)
}

func (c *conversation) checkServers() {
	if got, want := c.secrets("secrets.log"); !slices.Equal(got, want) {
		c.t.Errorf("the servers got the secrets %q, not %q", got, want)
	}
	if c.gets("fixture/mcp.direct") && len(captures(c.session.Text(), `(ping[-_]me)`)) < 2 {
		c.t.Error("the model is not told of both local servers' tools")
	}
}

// The reasons that the hooks give.
const (
	lockedReason = "That file is locked."
	bannedReason = "No tool may do that."
	afterReason  = "That was noted."
	stopReason   = "There is more to do."
)

// checkComplaints allows a client to repeat a hook's reason, and Kilo to name the copy of a skill that is not
// meant for it.
func (c *conversation) checkComplaints() {
	expected := append(c.how.unavoidable(c.client), denial, lockedReason, bannedReason, afterReason, stopReason)
	if c.client == Kilo {
		expected = append(expected, "/set-up/SKILL.md")
	}
	wantNoComplaints(c.t, c.session, expected...)
}

func (c *conversation) checkHooks() {
	text := c.session.Text()
	if !c.exists("permitted") || !c.exists("free.md") {
		c.t.Error("a call to which no guard objects was not made")
	}
	for _, guard := range []struct {
		hook, reason string
		// made has an element for each call that the guard is to refuse.
		made []bool
	}{
		{"fixture/hook.guard", denial, []bool{c.exists("forbidden")}},
		{"strict/hook.any", bannedReason, []bool{c.exists("banned"), c.exists("banned.md")}},
		{"strict/hook.files", lockedReason, []bool{c.exists("locked-too.md"), c.Read("locked.md") != "old"}},
	} {
		holds := c.heeds(guard.hook)
		if slices.Contains(guard.made, holds) {
			c.t.Errorf("%s is said to hold: %t, and its calls were made: %v", guard.hook, holds, guard.made)
		}
		if holds {
			wantTimes(c.t, len(guard.made), text, guard.reason)
		}
	}
	// A hook whose answer is lost still runs.
	c.wantIf(c.gets("fixture/hook.guard"), c.Read(c.Home+"/guard.log"), `"command":"touch forbidden"`)

	second := c.session.Requests[1].Text
	c.wantIf(c.heeds("strict/hook.start"), second, "The session has begun.")
	// Kimi has no prompt event for a command, which is how this conversation began.
	c.wantIf(c.heeds("fixture/hook.greet") && c.client != Kimi, second, "The fixture greets you.")
	c.wantIf(c.heeds("strict/hook.after"), second, afterReason)
	c.wantIf(c.heeds("strict/hook.stop"), text, "I am stopping.", stopReason)

	// A subagent's end is no stop, and its prompt must not pass for the person's, who may approve things with one.
	for line := range strings.Lines(c.Read(c.Home + "/hooks.log")) {
		var input struct {
			Event       string `json:"hook_event_name"`
			Agent       string `json:"agent_id"`
			LastMessage string `json:"last_assistant_message"`
			Prompt      string
		}
		check(c.t, json.Unmarshal([]byte(line), &input))
		// Only subagents end with "Done.".
		isTheirEnd := input.Event == "Stop" && (input.Agent != "" || input.LastMessage == "Done.")
		isTheirPrompt := strings.Contains(input.Prompt, "Lend a hand.") && input.Agent == ""
		if isTheirEnd || isTheirPrompt {
			c.t.Errorf("a hook took a subagent for the main conversation: %s", line)
		}
	}
}

// checkShell checks the variables by which kit knows that a client's agent runs it, and in which conversation.
func (c *conversation) checkShell() {
	shell := c.client.profile().Shell
	if shell == nil {
		return
	}
	valueOf := func(name string) string { return strings.Join(captures(c.Read("shell.env"), "(?m)^"+name+"=(.*)"), "") }
	for _, name := range shell.Variables {
		if valueOf(name) == "" {
			c.t.Errorf("the agent's shell has no %s", name)
		}
	}
	sessions := captures(c.Read(c.Home+"/guard.log"), `"session_id":"(.*?)"`)
	if shell.Conversation == "" || len(sessions) == 0 {
		return
	}
	if id := valueOf(shell.Conversation); id != sessions[0] {
		c.t.Errorf("the shell knows the conversation as %q, and the hooks as %q", id, sessions[0])
	}
}
