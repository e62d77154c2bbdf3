package pack

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file translates regular expressions, since a kit has Go's and the runner reads JavaScript's.

// filtersInJavaScript gives a rule such as "Bash(git:*)" its usual spelling, and one for a whole server an expression.
func filtersInJavaScript(filters []string) (translated []string) {
	for _, filter := range filters {
		rule := toolrule.Parse(filter)
		if server, tool := rule.Server(); tool == "*" {
			rule.Tool = "^mcp__" + server + "__"
		}
		rule.Tool = matcherInJavaScript(rule.Tool)
		translated = append(translated, rule.String())
	}
	return translated
}

// matcherInJavaScript leaves plain names as they are. What Go cannot read matches all, as it does under kit.
func matcherInJavaScript(matcher string) string {
	if regexp.MustCompile(`^[\w|, -]*$`).MatchString(matcher) {
		return matcher
	}
	parsed, err := syntax.Parse(matcher, syntax.Perl)
	if err != nil {
		return ""
	}
	return "(?:" + inJavaScript(parsed) + ")"
}

// inJavaScript spells an expression for the flag "u". It uses a hyphen only for itself and within brackets.
func inJavaScript(e *syntax.Regexp) (text string) {
	var parts []string
	for _, sub := range e.Sub {
		parts = append(parts, inJavaScript(sub))
	}
	switch e.Op {
	case syntax.OpLiteral:
		for _, c := range e.Rune {
			text += literal(c, e.Flags&syntax.FoldCase != 0)
		}
		return text
	case syntax.OpCharClass:
		for i := 0; i < len(e.Rune); i += 2 {
			text += fmt.Sprintf(`\u{%x}-\u{%x}`, e.Rune[i], e.Rune[i+1])
		}
		return "[" + text + "]"
	case syntax.OpConcat, syntax.OpCapture:
		return strings.Join(parts, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpRepeat:
		return fmt.Sprintf("(?:%s){%d,%s}", parts[0], e.Min, strings.TrimPrefix(fmt.Sprint(e.Max), "-1"))
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest:
		signs := map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}
		return "(?:" + parts[0] + ")" + signs[e.Op]
	}
	// A name has only one line.
	return map[syntax.Op]string{
		syntax.OpAnyChar: ".", syntax.OpAnyCharNotNL: ".", syntax.OpNoMatch: "[]", syntax.OpEmptyMatch: "",
		syntax.OpBeginText: "^", syntax.OpBeginLine: "^", syntax.OpEndText: "$", syntax.OpEndLine: "$",
		syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	}[e.Op]
}

func literal(c rune, ignoresCase bool) string {
	if !ignoresCase || unicode.SimpleFold(c) == c {
		return regexp.QuoteMeta(string(c))
	}
	cases := string(c)
	for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
		cases += string(other)
	}
	return "[" + cases + "]"
}
