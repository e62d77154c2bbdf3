package packaging

import (
	"fmt"
	"strings"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// convertPlaceholders puts kit's placeholders in the place of a client's. All else stays text.
func (it *item) convertPlaceholders(own profile.Placeholders) {
	body := it.doc.Body
	var parts []sdk.Part
	done := 0
	for i := 0; i < len(body); i = max(i+1, done) {
		startsWord := i == 0 || strings.ContainsRune(" \t\n(", rune(body[i-1]))
		part, length := placeholderAt(own, body[i:], startsWord)
		if length < 0 {
			break
		}
		if length == 0 {
			continue
		}
		before := body[done:i]
		if part.Kind == sdk.PartShell && strings.ContainsAny(part.Text, "`\n") {
			request := "(Run this, and use its output.)\n````sh\n" + part.Text + "\n````\n"
			part = sdk.Part{Kind: sdk.PartText, Text: request}
			it.notef("a shell command of several lines is left to the agent to run")
		} else if !startsWord && (part.Kind == sdk.PartShell || part.Kind == sdk.PartFile) {
			before += " " // kit's placeholders start a word
		}
		parts = append(parts, sdk.Part{Kind: sdk.PartText, Text: before}, part)
		done = i + length
	}
	it.setBody(content.FormatCommand(append(parts, sdk.Part{Kind: sdk.PartText, Text: body[done:]})))
}

// placeholderAt returns the placeholder that a text starts with, and its length.
// That is zero if there is none, and negative if it never ends.
func placeholderAt(own profile.Placeholders, text string, startsWord bool) (sdk.Part, int) {
	if own.Arguments != "" && strings.HasPrefix(text, own.Arguments) {
		return sdk.Part{Kind: sdk.PartArguments}, len(own.Arguments)
	}
	if opening, _, _ := strings.Cut(own.Argument, "%d"); own.Argument != "" && strings.HasPrefix(text, opening) {
		for position := 1; position <= 9; position++ {
			if written := fmt.Sprintf(own.Argument, position); strings.HasPrefix(text, written) {
				return sdk.Part{Kind: sdk.PartArgument, Position: position}, len(written)
			}
		}
	}
	if part, length := enclosedAt(own, sdk.PartShell, own.Shell, text, startsWord); length != 0 {
		return part, length
	}
	return enclosedAt(own, sdk.PartFile, own.File, text, startsWord)
}

// enclosedAt is [placeholderAt] for one template, which has a command or a path in it.
func enclosedAt(own profile.Placeholders, kind sdk.PartKind, template, text string, startsWord bool) (sdk.Part, int) {
	opening, closing, _ := strings.Cut(template, "%s")
	rest, opens := strings.CutPrefix(text, opening)
	if template == "" || !opens {
		return sdk.Part{}, 0
	}
	if closing == "" {
		return openEnded(kind, rest, len(opening), startsWord)
	}
	end := strings.Index(rest, closing)
	if closing == "}" {
		end = prompt.ClosingBrace(rest)
	}
	if end < 0 {
		return sdk.Part{}, -1
	}
	inner := strings.TrimSpace(rest[:end])
	if own.Arguments != "" {
		inner = strings.ReplaceAll(inner, own.Arguments, "$ARGUMENTS")
	}
	return sdk.Part{Kind: kind, Text: inner}, len(opening) + end + len(closing)
}

// openEnded reads a placeholder that no sign closes. Only a path can be told from prose then, as kit tells its own.
func openEnded(kind sdk.PartKind, rest string, opening int, startsWord bool) (sdk.Part, int) {
	if kind != sdk.PartFile || !startsWord {
		return sdk.Part{}, 0
	}
	if end := strings.IndexAny(rest, " \t\n"); end >= 0 {
		rest = rest[:end]
	}
	parts := content.ParseCommand("@" + rest)
	if parts[0].Kind != sdk.PartFile {
		return sdk.Part{}, 0
	}
	return parts[0], opening + len(rest) - len(content.FormatCommand(parts[1:]))
}
