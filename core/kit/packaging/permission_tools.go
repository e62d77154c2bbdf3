package packaging

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file makes rules of a client's own words for tools, commands and decisions.

const serverPrefix = "mcp__"

// serverRule is for all tools of the server if the tool is "" or "*".
func serverRule(server, tool string) toolrule.Rule {
	if tool == "" || tool == anyText {
		return toolrule.Rule{Tool: serverPrefix + server}
	}
	return toolrule.Rule{Tool: serverPrefix + server + "__" + tool}
}

// forEachTool returns a copy of a rule for each of kit's tools that a client's tool stands for.
func (r *reader) forEachTool(p permission, client *profile.Profile, name string) (rules []*permission) {
	tools := inKitOrder(client.Tools.Claude(name))
	if tool := r.toolOfServer(client, name); tools == nil && tool != "" {
		tools = []string{tool}
	} else if tools == nil {
		tools = []string{name}
		if name != anyText {
			p.refuse(noSuchTool)
		}
	}
	for _, tool := range tools {
		one := p
		one.rule.Tool = tool
		rules = append(rules, &one)
	}
	return rules
}

// toolOfServer is [serverTool] that first tries the source's own servers, whose names may hold the separator.
func (r *reader) toolOfServer(client *profile.Profile, name string) string {
	if strings.Count(client.ServerTool, "%s") != 2 {
		return ""
	}
	if client.Agents != nil && name != "" && name == client.Agents.AllServers {
		return serverRule(anyText, "").Tool
	}
	// Of two names with the same start, the longer is tried first.
	for _, server := range slices.Backward(slices.Sorted(maps.Keys(r.namesakes))) {
		if tool, fits := strings.CutPrefix(name, fmt.Sprintf(client.ServerTool, server, "")); fits && tool != "" {
			return serverRule(server, tool).Tool
		}
	}
	return serverTool(client, name)
}

// refuseOpenAllow is for the clients that keep an allowed tool within the project, or still ask before a redirect.
func (p *permission) refuseOpenAllow() {
	if p.allows() && p.isForWholeTool() && (p.rule.IsForCommands() || p.rule.IsForFiles()) {
		p.refuse("it allows a whole tool, which other clients would not keep within the same limits")
	}
}

// readPrefix makes the rule one for the commands that start with some words, each of which is plain text.
func (p *permission) readPrefix(words []string) {
	p.rule = toolrule.Rule{Tool: "Bash", Pattern: strings.Join(words, " ") + " *"}
	needsQuotes := func(word string) bool { return word == "" || strings.ContainsAny(word, " \t'\"\\|&;<>()") }
	if len(words) == 0 {
		p.refuse("it names no command")
	} else if slices.ContainsFunc(words, needsQuotes) {
		p.refuse("one of its words needs quotes, and kit's patterns have none")
	} else if plain, _ := p.rule.Prefix(); p.allows() && plain == nil {
		p.refuse(notTheSame)
	}
}

// readDecision takes a client's word for a decision, given its words for deny and ask.
// An unknown word counts as deny, so that the allow rules which it may limit are not carried.
func (p *permission) readDecision(word, deny, ask string) {
	p.decision = sdk.Deny
	switch word {
	case deny:
	case ask:
		p.decision = sdk.Ask
	case string(sdk.Allow):
		p.decision = sdk.Allow
	default:
		p.refuse("kit does not know its decision")
	}
}
