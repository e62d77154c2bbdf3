package prompt

import (
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kit/kit/plugins/internal/header"
)

// Code returns text as a Markdown code span.
func Code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// QuoteMentions puts each "@word" outside code into a code span, where no client takes it for a file.
func QuoteMentions(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	var quoted strings.Builder
	code := spans{text: text, unclosed: map[string]int{}}
	for i := 0; i < len(text); {
		end := i + 1
		switch text[i] {
		case '`':
			end = code.end(i)
		case '@':
			if word := mention(text[:i], text[i:]); word != "" {
				// Backticks that touch would be read as one longer fence.
				if strings.HasSuffix(text[:i], "`") {
					quoted.WriteByte(' ')
				}
				quoted.WriteString("`" + word + "`")
				if i += len(word); strings.HasPrefix(text[i:], "`") {
					quoted.WriteByte(' ')
				}
				continue
			}
		}
		quoted.WriteString(text[i:end])
		i = end
	}
	return quoted.String()
}

// mention returns the "@word" that text starts with, if some client would take it for a file there.
func mention(before, text string) string {
	const blanks = " \t\r\n`" + Hole
	upTo := func(ends, trailing string) string {
		if length := strings.IndexAny(text[1:], ends); length >= 0 {
			text = text[:1+length]
		}
		return strings.TrimRight(text, trailing)
	}
	switch last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_")); {
	case before == "" || unicode.IsSpace(last) && !strings.HasSuffix(before, "_"):
		if word := upTo(blanks, ".,;:!?)"); len(word) > 1 {
			return word
		}
	case last == '/' || last == '.' || unicode.IsLetter(last) && last < unicode.MaxLatin1 || !header.Unusual(last):
		// An address, or part of a path.
	default:
		// After punctuation or markup only a file that exists is read, so "@scope/name" can stay.
		if word := upTo(blanks+`@"'()[]{}<>*|,;`, ".:!?_"); path.Ext(word) != "" {
			return word
		}
	}
	return ""
}

// spans finds the ends of code in a text, from left to right.
type spans struct {
	text string
	// paragraph is where the current paragraph ends.
	paragraph int
	// unclosed has the offset before which each fence is known not to occur again, which keeps a scan linear.
	unclosed map[string]int
}

// end returns the end of the code that opens at start, or of the backticks there if nothing closes them.
func (s *spans) end(start int) int {
	inside := len(s.text) - len(strings.TrimLeft(s.text[start:], "`"))
	fence, limit := s.text[start:inside], len(s.text)
	if len(fence) < 3 {
		if s.paragraph < inside {
			rest, _, _ := strings.Cut(s.text[inside:], "\n\n")
			s.paragraph = inside + len(rest)
		}
		limit = s.paragraph
	}
	if s.unclosed[fence] < limit {
		if length := strings.Index(s.text[inside:limit], fence); length >= 0 {
			return inside + length + len(fence)
		}
		s.unclosed[fence] = limit
	}
	return inside
}

// Dollars puts with in place of each dollar sign for which acts is true of the text after it.
func Dollars(text, with string, acts func(after string) bool) string {
	var changed strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		changed.WriteString(before)
		switch {
		case !found:
			return changed.String()
		case acts(after):
			changed.WriteString(with)
		default:
			changed.WriteByte('$')
		}
		text = after
	}
}

// StartsWithDigit reports whether text would run into a numbered placeholder before it.
func StartsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// ReadsAsArgument reports whether the text after a dollar sign makes it a placeholder.
func ReadsAsArgument(after string) bool {
	return StartsWithDigit(after) || strings.HasPrefix(after, "ARGUMENTS")
}

// FromZero is the syntax of arguments in Claude Code and Copilot, which count from zero and escape with a backslash.
func FromZero() Syntax {
	return Syntax{
		Arguments: "$ARGUMENTS",
		Argument: func(position int, after string) string {
			index := strconv.Itoa(position - 1)
			if after != "" && (!header.Unusual(rune(after[0])) || after[0] == '.' && StartsWithDigit(after[1:])) {
				// The short form would be read as text.
				return "$ARGUMENTS[" + index + "]"
			}
			return "$" + index
		},
		Escape: func(text string) string { return Dollars(text, `\$`, ReadsAsArgument) },
		Defuse: defuseBackslashes,
	}
}

// defuseBackslashes parts the text's own backslashes from placeholders, since nothing escapes a backslash.
func defuseBackslashes(text string) string {
	pieces := strings.Split(text, `\$`)
	for i, piece := range pieces[1:] {
		if ReadsAsArgument(piece) {
			pieces[i+1] = " " + piece
		}
	}
	return strings.ReplaceAll(strings.Join(pieces, `\$`), `\`+Hole, `\ `+Hole)
}
