package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/wording"
)

// policyJSON is a [[rule]] table. Any other key narrows the rule in a way that kit cannot.
type policyJSON struct {
	ToolName, CommandPrefix list
	MCPName, Decision       string
	Priority                int
	DenyMessage             string
	OlderDenyMessage        string `json:"deny_message"`
	// These are for people.
	Name, Description string
}

// policyRules reads the dialect in which the rule with the highest priority wins.
func (r *reader) policyRules(client *profile.Profile, file string) (rules []*permission, err error) {
	const key = "rule"
	top, err := readObject(r.source, file)
	if err != nil {
		return nil, err
	}
	for _, other := range slices.Sorted(maps.Keys(top)) {
		if other != key && !Describes(other) {
			r.skipKey(file, other)
		}
	}
	tables, isList := textcodec.As[[]object](top[key])
	if !isList && top[key] != nil {
		return nil, diag.Errorf("each must be a table that starts with [[%s]]", key)
	}
	lines := r.linesStarting(file, "[["+key+"]]")
	for i, table := range tables {
		for _, p := range r.policyRule(client, table) {
			// Tables can be spelled in other ways, and the parser tells no lines.
			if len(lines) == len(tables) {
				p.line = lines[i]
			}
			rules = append(rules, p)
		}
	}
	return rules, nil
}

func (r *reader) linesStarting(file, start string) (numbers []int) {
	text, _ := readText(r.source, file) // It has just been read.
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), start) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func (r *reader) policyRule(client *profile.Profile, table object) []*permission {
	var policy policyJSON
	err := json.Unmarshal(table.at(), &policy)
	p := permission{rank: policy.Priority, reason: cmp.Or(policy.DenyMessage, policy.OlderDenyMessage)}
	if err != nil {
		p.refuse(diag.From(wrongType(err))[0].Summary)
	}
	p.readDecision(policy.Decision, string(sdk.Deny), clients.PolicyAsk)
	if others := slices.Sorted(maps.Keys(otherKeys[policyJSON](table))); others != nil {
		p.refuse(fmt.Sprintf("kit's rules have nothing like its %s", strings.Join(others, " or ")))
	}
	rules := r.policyTools(p, client, policy)
	if policy.CommandPrefix != nil {
		rules = withPrefixes(rules, policy.CommandPrefix)
	}
	var names []string
	for _, one := range rules {
		one.refuseOpenAllow()
		names = append(names, one.written)
	}
	// A fault of the whole table gets one note.
	if !p.isCarried() {
		const named = 3
		all := wording.Some(slices.Compact(names), named)
		for _, one := range rules {
			one.written = all
		}
	}
	return rules
}

func (r *reader) policyTools(p permission, client *profile.Profile, policy policyJSON) (rules []*permission) {
	if len(policy.ToolName) == 0 {
		policy.ToolName = list{anyText}
	}
	for _, name := range policy.ToolName {
		one := p
		if policy.MCPName == "" {
			one.written = name
			rules = append(rules, r.forEachTool(one, client, name)...)
		} else {
			one.written = fmt.Sprintf(client.ServerTool, policy.MCPName, name)
			one.rule = serverRule(policy.MCPName, name)
			rules = append(rules, &one)
		}
	}
	return rules
}

// withPrefixes narrows the rules of one table to some commands.
func withPrefixes(ofTools []*permission, prefixes []string) (rules []*permission) {
	for _, p := range ofTools {
		if p.rule.Tool != anyText && !p.rule.IsForCommands() {
			p.refuse("it has a prefix for a tool that runs no command")
			rules = append(rules, p)
			continue
		}
		for _, prefix := range prefixes {
			one := *p
			one.written = prefix
			one.readPrefix(strings.Fields(prefix))
			rules = append(rules, &one)
		}
	}
	return rules
}

// excludedTools makes a deny rule of each tool that an extension's manifest takes from its client.
func (r *reader) excludedTools(client *profile.Profile, file string) (rules []*permission, err error) {
	var manifest moreJSON
	err = readJSON(r.source, file, &manifest)
	for _, written := range manifest.ExcludeTools {
		tool, prefix, hasPrefix := strings.Cut(strings.TrimSuffix(written, ")"), "(")
		ofTool := r.forEachTool(permission{decision: sdk.Deny, written: written}, client, tool)
		if hasPrefix {
			ofTool = withPrefixes(ofTool, []string{prefix})
		}
		rules = append(rules, ofTool...)
	}
	return rules, err
}
