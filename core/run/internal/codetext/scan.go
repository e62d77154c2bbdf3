package codetext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner splits a text into words, strings and signs.
type scanner struct {
	syntax
	text *Text
	// source is the whole, and rest what is left of it.
	source, rest string
	number       int
	depth        int
	// line is the one that is being read, or nil before its first sign.
	line *Line
	// assertDepth is the depth within parentheses that follow Python's assert. A comma there makes it always true.
	assertDepth int
	// inOutput means that the comments are what a Go example must print, and so are code.
	inOutput bool
}

func scan(source string, language syntax) *Text {
	s := &scanner{syntax: language, text: &Text{}, source: source, rest: source, number: 1}
	for s.rest != "" {
		s.next()
	}
	s.endLine()
	return s.text
}

func (s *scanner) next() {
	first, size := utf8.DecodeRuneInString(s.rest)
	switch {
	case first == '\n':
		s.endLine()
		s.take(1)
	case unicode.IsSpace(first) || s.isProse && !isLetter(first):
		s.take(size)
	case isLetter(first):
		s.word(s.upTo(func(c rune) bool { return !isLetter(c) }))
	case s.commentLength() > 0:
		s.comment(s.commentLength())
	case s.stringLength() > 0:
		s.quoted(s.stringLength())
	case strings.HasPrefix(s.rest, "\\\n"):
		s.take(2)
	case first == '\\':
		s.add(min(2, len(s.rest))) // What it escapes opens nothing.
	default:
		s.sign(first, size)
	}
}

func isLetter(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' }

func (s *scanner) upTo(ends func(rune) bool) int {
	if at := strings.IndexFunc(s.rest, ends); at >= 0 {
		return at
	}
	return len(s.rest)
}

func (s *scanner) take(length int) string {
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	s.number += strings.Count(taken, "\n")
	return taken
}

func (s *scanner) startLine() {
	if s.line != nil {
		return
	}
	start := strings.LastIndexByte(s.source[:len(s.source)-len(s.rest)], '\n') + 1
	written, _, _ := strings.Cut(s.source[start:], "\n")
	indent := len(written) - len(strings.TrimLeft(written, " \t"))
	s.line = &Line{Number: s.number, Written: written, Indent: indent, Depth: s.depth}
}

func (s *scanner) endLine() {
	if s.line != nil {
		s.line.Opens = s.depth - s.line.Depth
		s.text.Lines = append(s.text.Lines, *s.line)
	}
	s.line = nil
}

func (s *scanner) add(length int) {
	s.startLine()
	s.line.Words = append(s.line.Words, s.take(length))
	s.inOutput = false
}

// word adds a name or a number. Formatters change the case of a number, and of the letters before a Python string.
func (s *scanner) word(length int) {
	s.add(length)
	last := &s.line.Words[len(s.line.Words)-1]
	isPrefix := s.tripleQuotes && length <= 2 && strings.IndexAny(s.rest, `"'`) == 0
	if isPrefix || unicode.IsDigit(rune((*last)[0])) {
		*last = strings.ToLower(*last)
	}
	if isPrefix && *last == "u" {
		s.line.Words = s.line.Words[:len(s.line.Words)-1]
	}
}

func (s *scanner) sign(sign rune, size int) {
	s.startLine()
	switch sign {
	case '(', '[', '{':
		s.depth++
		if sign == '(' && s.tripleQuotes && slices.Equal(s.line.Words, []string{"assert"}) && s.assertDepth == 0 {
			s.assertDepth = s.depth
		}
	case ')', ']', '}':
		s.depth = max(0, s.depth-1)
		if s.depth < s.assertDepth {
			s.assertDepth = 0
		}
	}
	makesTuple := sign == ',' && s.depth == s.assertDepth && s.depth > 0
	if strings.ContainsRune("(),;", sign) && !makesTuple {
		s.take(size)
	} else {
		s.add(size)
	}
}

func (s *scanner) commentLength() int {
	read := s.source[:len(s.source)-len(s.rest)]
	startsWord := read == "" || strings.ContainsAny(read[len(read)-1:], " \t\n") || s.tripleQuotes
	switch {
	case s.slashComments && strings.HasPrefix(s.rest, "//"), s.hashComments && s.rest[0] == '#' && startsWord:
		return s.upTo(func(c rune) bool { return c == '\n' })
	case s.slashComments && strings.HasPrefix(s.rest, "/*"):
		return s.closedBy("/*", "*/")
	// In Python, a string that stands by itself is a comment.
	case s.tripleQuotes && s.line == nil && s.depth == 0 && s.tripleQuote() != "":
		return s.closedBy(s.tripleQuote(), s.tripleQuote())
	}
	return 0
}

// closedBy returns the length of what starts here and ends with some text, or 0 if it never ends.
func (s *scanner) closedBy(opening, closing string) int {
	if at := strings.Index(s.rest[len(opening):], closing); at >= 0 {
		return len(opening) + at + len(closing)
	}
	return 0
}

func (s *scanner) tripleQuote() string {
	if s.tripleQuotes && (strings.HasPrefix(s.rest, `"""`) || strings.HasPrefix(s.rest, "'''")) {
		return s.rest[:3]
	}
	return ""
}

func (s *scanner) comment(length int) {
	text := strings.ToLower(strings.TrimLeft(s.rest[:length], "/ "))
	s.inOutput = s.slashComments &&
		(s.inOutput || strings.HasPrefix(text, "output:") || strings.HasPrefix(text, "unordered output:"))
	if s.inOutput || strings.HasPrefix(text, "go:build") {
		s.startLine()
		s.line.Words = append(s.line.Words, "//"+strings.TrimLeft(s.take(length), "/ "))
		return
	}
	words := strings.FieldsFunc(s.take(length), func(c rune) bool { return !isLetter(c) })
	s.text.Comments = append(s.text.Comments, words...)
}

func (s *scanner) stringLength() int {
	quote := s.rest[0]
	switch {
	case s.tripleQuote() != "":
		return s.closedBy(s.tripleQuote(), s.tripleQuote())
	case quote == '`' && s.backticks:
		return s.closedBy("`", "`")
	case quote != '"' && quote != '\'':
		return 0
	}
	for i := 1; i < len(s.rest) && s.rest[i] != '\n'; i++ {
		if s.rest[i] == quote {
			return i + 1
		}
		if s.rest[i] == '\\' {
			i++
		}
	}
	return 0
}

// quoted adds a string in one spelling, whichever quotes it has.
func (s *scanner) quoted(length int) {
	s.startLine()
	quotes := max(1, len(s.tripleQuote()))
	written := s.take(length)
	content := strings.ReplaceAll(strings.ReplaceAll(written[quotes:length-quotes], `\'`, `'`), `\"`, `"`)
	// Formatters of JavaScript add and drop the quotes around a key.
	isName := content != "" && !strings.ContainsFunc(content, func(c rune) bool { return !isLetter(c) })
	if !s.backticks || !isName || !strings.HasPrefix(s.rest, ":") {
		content = `"` + content
	}
	s.line.Words = append(s.line.Words, content)
}
