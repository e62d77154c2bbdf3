package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// These two marks start inline shell, which some clients run before the model sees the text.
// The clients look for them everywhere, even inside other code.
const (
	shellSpan  = "!`"
	shellFence = "```!"
)

// MayHaveShell reports whether text has a mark that starts inline shell.
func MayHaveShell(text string) bool {
	return strings.Contains(text, shellSpan) || strings.Contains(text, shellFence)
}

// ShellCommands returns all that a client could run in text: first the spans, and then the blocks.
func ShellCommands(text string) []string {
	return append(between(text, shellSpan, "`"), between(text, shellFence, "```")...)
}

func between(text, opening, closing string) (found []string) {
	for _, rest := range strings.Split(text, opening)[1:] {
		inside, _, closed := strings.Cut(rest, closing)
		if command := strings.TrimSpace(inside); closed && command != "" {
			found = append(found, command)
		}
	}
	return found
}

// DisableShell turns all inline shell into plain code. A block gets the label in place of its "!".
func DisableShell(text, label string) string {
	text = strings.NewReplacer(shellSpan, "! `", shellFence, "```"+label).Replace(text)
	// Where two marks overlap, as in "!```!", only the first has been replaced.
	return BreakShellFences(text)
}

// BreakShellFences puts a space between each fence and a "!" after it.
func BreakShellFences(text string) string { return strings.ReplaceAll(text, shellFence, "``` !") }

// BreakShellAtWordStart puts a space between "!" and a code span where the "!" starts a word.
// Claude Code runs a span only there.
func BreakShellAtWordStart(text string) string { return breakShellSpans(text, startsWord) }

// BreakShellInsideWords puts a space between "!" and a code span where the "!" does not start a word, as in `#REF!`.
// Its author meant no shell there, but clients other than Claude Code would run what follows.
func BreakShellInsideWords(text string) string {
	return breakShellSpans(text, func(before string) bool { return !startsWord(before) })
}

func startsWord(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || unicode.IsSpace(last)
}

// breakShellSpans breaks up each mark of a span that shouldBreak picks by all the text before it.
func breakShellSpans(text string, shouldBreak func(before string) bool) string {
	var broken strings.Builder
	offset := 0
	for piece := range strings.SplitAfterSeq(text, shellSpan) {
		prose, hasMark := strings.CutSuffix(piece, shellSpan)
		if hasMark && shouldBreak(text[:offset+len(prose)]) {
			broken.WriteString(prose + "! `")
		} else {
			broken.WriteString(piece)
		}
		offset += len(piece)
	}
	return broken.String()
}
