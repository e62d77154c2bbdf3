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

// This file reads the dialect in which each rule is a call in Starlark, and the strictest match wins.

const (
	prefixDeny = "forbidden"
	prefixAsk  = "prompt"
	// mostPrefixes limits the commands of one call, since its lists of alternatives multiply.
	mostPrefixes = 1000
)

func (r *reader) prefixRules(file string) (rules []*permission, err error) {
	text, err := readText(r.source, file)
	for _, s := range starlarkStatements(text) {
		rules = append(rules, rulesOfCall(s)...)
	}
	return rules, err
}

func rulesOfCall(s starlarkStatement) (rules []*permission) {
	// Until its words are known, the rule may be for any command.
	p := permission{line: s[0].line, decision: sdk.Allow, rule: toolrule.Rule{Tool: "Bash"}}
	const function = string(profile.PrefixRules)
	arguments, isCall := s.call(function)
	if !isCall {
		if s.mentions(function) && (s.mentions(prefixDeny) || s.mentions(prefixAsk)) {
			p.decision = sdk.Deny
		}
		p.refuse("kit reads only calls of " + function + " whose named arguments are texts and lists")
		return []*permission{&p}
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		switch name {
		case "decision":
			p.readDecision(arguments[name].text, prefixDeny, prefixAsk)
		case "justification":
			p.reason = arguments[name].text
		case "pattern", "match", "not_match": // The last two are examples that test the first.
		default:
			p.refuse("kit's rules have nothing like its " + name)
		}
	}
	prefixes := expandAlternatives(arguments["pattern"].elements)
	if prefixes == nil {
		p.refuse(fmt.Sprintf("its pattern is no list of words, or stands for over %d commands", mostPrefixes))
		return []*permission{&p}
	}
	for _, words := range prefixes {
		one := p
		one.written = strings.Join(words, " ")
		one.readPrefix(words)
		rules = append(rules, &one)
	}
	return rules
}

// expandAlternatives returns each list of words that a pattern stands for, or nil if there are none or too many.
func expandAlternatives(pattern []starlarkValue) (prefixes [][]string) {
	for i, position := range pattern {
		if i == 0 {
			prefixes = [][]string{nil}
		}
		choices := position.elements
		if !position.isList {
			choices = []starlarkValue{position}
		}
		if len(prefixes)*len(choices) > mostPrefixes {
			return nil
		}
		var longer [][]string
		for _, start := range prefixes {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(start), choice.text))
			}
		}
		prefixes = longer
	}
	return prefixes
}
