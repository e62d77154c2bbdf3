package content

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// ParseCommand splits a command's body into text and placeholders. Arguments
// count anywhere; a file or a shell command counts only outside code. A
// backslash before a placeholder makes it text.
func ParseCommand(body string) []sdk.Part {
	var parts []sdk.Part
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			parts = append(parts, sdk.Part{Kind: sdk.PartText, Text: text.String()})
			text.Reset()
		}
	}
	scan(body, func(written string, part *sdk.Part, escaped bool) {
		if part == nil || escaped {
			text.WriteString(written)
			return
		}
		flush()
		parts = append(parts, *part)
	})
	flush()
	return parts
}

// FormatCommand writes parts as the body that ParseCommand reads back.
func FormatCommand(parts []sdk.Part) string {
	var body strings.Builder
	var placeholders []int
	for _, part := range parts {
		if part.Kind != sdk.PartText {
			placeholders = append(placeholders, body.Len())
		}
		switch part.Kind {
		case sdk.PartText:
			body.WriteString(part.Text)
		case sdk.PartArguments:
			body.WriteString("$ARGUMENTS")
		case sdk.PartArgument:
			body.WriteString("$" + strconv.Itoa(part.Position))
		case sdk.PartFile:
			if includeLength("@"+part.Text) == len(part.Text)+1 {
				body.WriteString("@" + part.Text)
			} else {
				body.WriteString("@./" + part.Text)
			}
		case sdk.PartShell:
			body.WriteString("!`" + part.Text + "`")
		}
	}
	var out strings.Builder
	offset := 0
	scan(body.String(), func(written string, part *sdk.Part, escaped bool) {
		for len(placeholders) > 0 && placeholders[0] < offset {
			placeholders = placeholders[1:]
		}
		if escaped {
			out.WriteString(`\\`)
			offset++
		} else if part != nil && (len(placeholders) == 0 || placeholders[0] != offset) {
			out.WriteString(`\`)
		}
		out.WriteString(written)
		offset += len(written)
	})
	return out.String()
}

// scan calls visit for each run of text, with a nil part, and for each placeholder.
func scan(body string, visit func(written string, part *sdk.Part, escaped bool)) {
	code := markdown.CodeByLine(body)
	start := 0
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c != '$' && c != '@' && c != '!' {
			continue
		}
		escaped := i > start && body[i-1] == '\\'
		before := strings.TrimRight(body[max(0, i-8):i], `\`)
		startsWord := before == "" || strings.ContainsRune(" \t\n(", rune(before[len(before)-1]))
		_, inCode := code.At(i)
		part, length := placeholder(body[i:], startsWord && !inCode)
		if length == 0 {
			continue
		}
		end := i
		if escaped {
			end--
		}
		visit(body[start:end], nil, false)
		visit(body[i:i+length], &part, escaped)
		start = i + length
		i = start - 1
	}
	visit(body[start:], nil, false)
}

// placeholder returns the placeholder that text starts with and its length, which is 0 if there is none.
func placeholder(text string, inProse bool) (sdk.Part, int) {
	at := func(i int) byte {
		if i < len(text) {
			return text[i]
		}
		return 0
	}
	const arguments = "$ARGUMENTS"
	switch {
	case strings.HasPrefix(text, arguments) && !isWordByte(at(len(arguments))):
		return sdk.Part{Kind: sdk.PartArguments}, len(arguments)
	case text[0] == '$':
		price := (at(2) == '.' || at(2) == ',') && isDigit(at(3))
		if isDigit(at(1)) && at(1) != '0' && !isWordByte(at(2)) && !price {
			return sdk.Part{Kind: sdk.PartArgument, Position: int(at(1) - '0')}, 2
		}
	case inProse && strings.HasPrefix(text, "!`"):
		if end := strings.IndexAny(text[2:], "`\n"); end > 0 && text[2+end] == '`' {
			return sdk.Part{Kind: sdk.PartShell, Text: text[2 : 2+end]}, end + 3
		}
	case inProse && text[0] == '@':
		if length := includeLength(text); length > 0 {
			return sdk.Part{Kind: sdk.PartFile, Text: path.Clean(text[1:length])}, length
		}
	}
	return sdk.Part{}, 0
}

// includeLength measures "@path". A path has an extension or starts with "./",
// which tells it from a mention such as @alice or @types/node.
func includeLength(text string) int {
	end := 1
	for end < len(text) && (isWordByte(text[end]) || text[end] >= 0x80 || strings.IndexByte("./-", text[end]) >= 0) {
		end++
	}
	name := strings.TrimRight(text[1:end], ".")
	extension := path.Ext(name)
	if len(name) > 2 && strings.HasPrefix(name, "./") || len(extension) > 1 && extension[1] > '9' {
		return 1 + len(name)
	}
	return 0
}

// RenameCalls replaces each "/old" in a text that calls a command, and is no part of a path.
func RenameCalls(text, old, name string) string {
	pieces := strings.Split(text, "/"+old)
	var out strings.Builder
	out.WriteString(pieces[0])
	for i, after := range pieces[1:] {
		before := " " + pieces[i]
		startsWord := strings.ContainsAny(before[len(before)-1:], " \t\n`(\"*") && (i == 0 || pieces[i] != "")
		goesOn := after != "" && (isWordByte(after[0]) || strings.ContainsAny(after[:1], "-/") ||
			len(after) > 1 && strings.ContainsAny(after[:1], ".:") && isWordByte(after[1]))
		if startsWord && !goesOn {
			out.WriteString("/" + name + after)
		} else {
			out.WriteString("/" + old + after)
		}
	}
	return out.String()
}

// Numbered lists the words of a text in which a digit follows a dollar sign, as [sdk.Skill] has them.
func Numbered(text string) (words []string) {
	for {
		before, after, found := strings.Cut(text, "$")
		if !found {
			slices.Sort(words)
			return slices.Compact(words)
		}
		text = after
		if after == "" || !isDigit(after[0]) {
			continue
		}
		end := 1
		for end < len(after) && (isWordByte(after[end]) || after[end] == '.') {
			end++
		}
		sign := "$"
		if strings.HasSuffix(before, `\`) {
			sign = `\$`
		}
		words = append(words, sign+strings.TrimRight(after[:end], "."))
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
