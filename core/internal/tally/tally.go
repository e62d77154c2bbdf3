// Package tally counts the values in YAML and JSON without building anything, so that
// a text with too many is refused before a parser takes hundreds of bytes for each.
package tally

import (
	"strings"

	"github.com/kit/kit/core/internal/limit"
)

// JSON counts the values in JSON that may have comments. It stops where the nesting passes its limit.
func JSON(text string) (values int, tooDeep bool) {
	values = 1
	level, opened := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			continue
		}
		if c == '/' {
			i += commentLength(text[i:]) - 1
			continue
		}
		if opened && c != ']' && c != '}' {
			values++
		}
		opened = c == '[' || c == '{'
		switch c {
		case '"':
			i += quotedLength(text[i:]) - 1
		case ',':
			values++
		case '[', '{':
			level++
			if level > limit.Nesting {
				return values, true
			}
		case ']', '}':
			level--
		}
	}
	return values, false
}

// commentLength is 1 for a slash that starts no comment.
func commentLength(text string) int {
	for _, marks := range [][2]string{{"//", "\n"}, {"/*", "*/"}} {
		if body, starts := strings.CutPrefix(text, marks[0]); starts {
			_, rest, _ := strings.Cut(body, marks[1])
			return len(text) - len(rest)
		}
	}
	return 1
}

// quotedLength is the length of the text in double quotes that text starts with.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
