package packaging

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file reads the dialects that map tools, and then patterns, to decisions.

// member is a key of a JSON object with its value.
type member struct {
	key   string
	value json.RawMessage
}

// membersOf returns the members of some valid JSON in their written order, and whether it is an object.
func membersOf(data json.RawMessage) (members []member, isObject bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		var m member
		key, _ := decoder.Token()
		m.key, _ = key.(string)
		err := decoder.Decode(&m.value)
		if err != nil {
			return nil, false
		}
		members = append(members, m)
	}
	return members, true
}

// membersOrAll reads a decision that stands in the place of an object as one for "*".
func membersOrAll(data json.RawMessage) []member {
	if members, isObject := membersOf(data); isObject {
		return members
	}
	return []member{{anyText, data}}
}

func (r *reader) patternRules(at *permissionPlace, file string) (rules []*permission, err error) {
	value, err := r.rulesInSettings(at, file)
	if value == nil || isEmpty(value) || err != nil {
		return nil, err
	}
	if value[0] != '{' && value[0] != '"' {
		return nil, diag.Errorf("they are neither a decision nor an object")
	}
	for _, tool := range membersOrAll(value) {
		for _, pattern := range membersOrAll(tool.value) {
			p := permission{written: toolrule.Rule{Tool: tool.key, Pattern: pattern.key}.String(), reach: pattern.key}
			if pattern.key == "" {
				continue // It matches no call.
			} else if strings.Trim(pattern.key, anyText) == "" {
				p.written, p.reach = tool.key, ""
			}
			word, _ := textcodec.As[string](pattern.value)
			p.readDecision(word, string(sdk.Deny), string(sdk.Ask))
			if at.Dialect == generatorRules {
				rules = append(rules, generatorRule(p, tool.key))
			} else {
				p.rank = len(rules) // The last match wins.
				rules = append(rules, r.wildcardRules(p, at.client, tool.key)...)
			}
		}
	}
	return rules, nil
}

// generatorRule takes a rule of rulesync, which is one of the reference client's with its tool in lower case.
func generatorRule(p permission, category string) *permission {
	reference := clients.Reference()
	names := toolrule.TakePatterns()
	for _, tool := range reference.Tools {
		names = append(names, tool.Claude)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, category) }); i >= 0 {
		category = names[i]
	}
	p.readForm(reference, toolrule.Rule{Tool: category, Pattern: p.reach}.String())
	// The order says nothing here, and a rule for a whole tool is the default for its other calls.
	if !p.isForWholeTool() {
		p.rank = 1
	}
	return &p
}

// wildcardRules takes a rule in whose pattern "*" is any text and "?" any character.
func (r *reader) wildcardRules(p permission, client *profile.Profile, name string) []*permission {
	p.rule.Pattern = p.reach
	rules := r.forEachTool(p, client, name)
	for _, one := range rules {
		switch {
		case p.reach == "":
			one.refuseOpenAllow()
		case one.rule.Tool == "Read" || one.rule.Tool == "Edit" || one.rule.Tool == "Write":
			one.rule = toolrule.Split(one.rule.String())[0]
			one.readWildcardPath()
		case !slices.Contains([]string{"Bash", "Task", "Skill"}, one.rule.Tool):
			one.refuse("kit has no such pattern for this tool")
		case strings.Contains(p.reach, "?"):
			one.reach = strings.ReplaceAll(p.reach, "?", anyText)
			one.refuse(`kit's patterns for this tool have no "?"`)
		case strings.HasSuffix(p.reach, ":*") && one.rule.IsForCommands():
			// A kit reads this ending as " *".
			one.rule.Pattern = strings.TrimSuffix(p.reach, ":*") + anyText
			if one.allows() {
				one.refuse(notTheSame)
			}
		}
	}
	return rules
}

// readWildcardPath makes a glob of a path in which "*" matches slashes too.
func (p *permission) readWildcardPath() {
	pattern := escapeBrackets(p.reach)
	if rest, isAtHome := strings.CutPrefix(pattern, "$HOME/"); isAtHome {
		pattern = "~/" + rest
	}
	var segments []string
	// The client compares with a clean path in the project, so it allows nothing by a path of another form.
	isExact := !strings.ContainsAny(pattern[:1], "/~") && !strings.Contains(pattern, "./")
	written := strings.Split(pattern, "/")
	for i, segment := range written {
		for strings.Contains(segment, "**") {
			segment = strings.ReplaceAll(segment, "**", anyText)
		}
		if strings.HasPrefix(segment, anyText) {
			segments = append(segments, "**")
		}
		if segment != anyText {
			segments = append(segments, segment)
		}
		// In a glob, "**/" also matches no folder at all.
		isExact = isExact && (segment != anyText || i == len(written)-1)
		if strings.Contains(strings.Trim(segment, anyText), anyText) {
			p.caveat = `is narrower in a kit, where a "*" within a name matches no slash`
		}
	}
	isRepeated := func(a, b string) bool { return a == "**" && b == "**" }
	p.rule.Pattern = strings.Join(slices.CompactFunc(segments, isRepeated), "/")
	if p.allows() && !isExact {
		p.refuse(notTheSame)
	}
	if p.allows() || pattern[0] == '/' {
		p.rule.Pattern = "/" + p.rule.Pattern
	}
}
