package packaging

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/internal/limit"
)

// This file reads as much of Starlark as files of rules need: calls with texts and lists. It evaluates nothing.

// starlarkWord matches a comment, a text in any kind of quotes, a name, a line end, or one other sign.
var starlarkWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#.*|r?(?:"""(?s:\\.|[^\\])*?"""|'''(?s:\\.|[^\\])*?'''|` +
		`"(?s:\\.|[^"\\\n])*"|'(?s:\\.|[^'\\\n])*')|\w+|\n|\S`)
})

type starlarkToken struct {
	// text is without its quotes and escapes if isText is set.
	text   string
	isText bool
	line   int
}

// starlarkStatement is never empty, until it is being read.
type starlarkStatement []starlarkToken

// starlarkValue is a text or a list.
type starlarkValue struct {
	text     string
	isList   bool
	elements []starlarkValue
}

// starlarkStatements splits a file at its top level. An indented line belongs to the statement above it.
func starlarkStatements(text string) (statements []starlarkStatement) {
	line, depth := 1, 0
	for _, at := range starlarkWord().FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		token := starlarkToken{text: word, line: line}
		line += strings.Count(word, "\n")
		if word == "\n" || word[0] == '#' {
			continue
		}
		if statements == nil || depth <= 0 && text[at[0]-1] == '\n' {
			statements, depth = append(statements, nil), 0
		}
		switch {
		case word == "(" || word == "[" || word == "{":
			depth++
		case word == ")" || word == "]" || word == "}":
			depth--
		case len(word) > 1 && strings.ContainsAny(word, `"'`):
			token.text, token.isText = starlarkText(word), true
		}
		statements[len(statements)-1] = append(statements[len(statements)-1], token)
	}
	return statements
}

// starlarkText leaves a rare escape as it is written. A rule with a backslash is not carried.
func starlarkText(literal string) string {
	literal, isRaw := strings.CutPrefix(literal, "r")
	quotes := 1
	if strings.HasPrefix(literal, strings.Repeat(literal[:1], 3)) {
		quotes = 3
	}
	text := literal[quotes : len(literal)-quotes]
	if isRaw || !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t", "\\\n", "").Replace(text)
}

func (s starlarkStatement) mentions(text string) bool {
	return slices.ContainsFunc(s, func(token starlarkToken) bool { return token.text == text })
}

// call returns the arguments by name, if the statement is just one call of a function with named arguments.
func (s starlarkStatement) call(function string) (arguments map[string]starlarkValue, isCall bool) {
	arguments = map[string]starlarkValue{}
	isCall = s.take(function) && s.take("(") && s.sequence(")", func() (ok bool) {
		name := s[0].text
		if s.take(name) && s.take("=") {
			arguments[name], ok = s.value(0)
		}
		return ok
	})
	return arguments, isCall && len(s) == 0
}

// take moves past a name or a sign, if that comes next.
func (s *starlarkStatement) take(word string) bool {
	comesNext := len(*s) > 0 && !(*s)[0].isText && (*s)[0].text == word
	if comesNext {
		*s = (*s)[1:]
	}
	return comesNext
}

// sequence reads elements with commas between them, and perhaps after the last, up to a closing sign.
func (s *starlarkStatement) sequence(closing string, element func() bool) bool {
	for !s.take(closing) {
		if len(*s) == 0 || !element() {
			return false
		}
		if !s.take(",") {
			return s.take(closing)
		}
	}
	return true
}

func (s *starlarkStatement) value(depth int) (v starlarkValue, ok bool) {
	if len(*s) > 0 && (*s)[0].isText {
		v.text, *s = (*s)[0].text, (*s)[1:]
		return v, true
	}
	v.isList = true
	ok = depth < limit.Nesting && s.take("[") && s.sequence("]", func() bool {
		element, ok := s.value(depth + 1)
		v.elements = append(v.elements, element)
		return ok
	})
	return v, ok
}
