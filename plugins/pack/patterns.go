package pack

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
)

// This file translates regular expressions, since a kit has Go's and the runner reads JavaScript's.

// filtersInJavaScript leaves a rule such as "Bash(git *)" as it is.
func filtersInJavaScript(filters []string) (translated []string) {
	rule := regexp.MustCompile(
		`(?s)^(Agent|Bash|Edit|Glob|Grep|MultiEdit|NotebookEdit|Read|Skill|Task|WebFetch|Write)\(.*\)$`)
	for _, filter := range filters {
		if !rule.MatchString(filter) {
			filter = matcherInJavaScript(filter)
		}
		translated = append(translated, filter)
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
