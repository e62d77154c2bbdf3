package prompt

import (
	"strconv"
	"strings"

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
	unclosed := map[string]bool{}
	for i := 0; i < len(text); {
		end := i + 1
		switch {
		case text[i] == '`':
			end = len(text) - len(strings.TrimLeft(text[i:], "`"))
			if fence := text[i:end]; !unclosed[fence] {
				if length := strings.Index(text[end:], fence); length >= 0 {
					end += length + len(fence)
				} else {
					unclosed[fence] = true
				}
			}
		case text[i] == '@' && (i == 0 || strings.IndexByte(" \t\r\n", text[i-1]) >= 0):
			word := text[i:]
			if length := strings.IndexAny(word, " \t\r\n`"+Hole); length >= 0 {
				word = word[:length]
			}
			if word = strings.TrimRight(word, ".,;:!?)"); len(word) > 1 {
				quoted.WriteString("`" + word + "`")
				i += len(word)
				continue
			}
		}
		quoted.WriteString(text[i:end])
		i = end
	}
	return quoted.String()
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
