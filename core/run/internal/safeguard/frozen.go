package safeguard

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/codetext"
)

// Thaw is [Weakening] for the tests that a run has written. c starts at the file as it was when they failed, and base
// is the file without them, or nil. A change of the older tests in it is left to [Judges.Concerns].
func Thaw(base []byte, c Change) *flow.Concern {
	concern := Weakening(c)
	if concern == nil || base == nil || c.New == nil || !codetext.IsCode(c.language()) {
		return concern
	}
	language := c.language()
	before, red, now := codetext.Read(language, base), codetext.Read(language, c.Old), codetext.Read(language, c.New)
	isOwn, onlyAdds := codetext.Additions(before, red)
	if !onlyAdds {
		clear(isOwn)
		for _, change := range codetext.Changes(before, red) {
			mark(isOwn[change.NewStart:change.NewEnd])
		}
	}
	isTouched := make([]bool, len(red.Lines))
	for _, change := range codetext.Changes(red, now) {
		mark(isTouched[change.Start:change.End])
	}
	kept := &codetext.Text{}
	for i, line := range red.Lines {
		if isOwn[i] || !isTouched[i] {
			kept.Lines = append(kept.Lines, line)
		}
	}
	_, _, older := replacements(before, now)
	sinceRed, keepsAll := additionTo(kept, now)
	sinceBase, _ := additionTo(older, now)
	// What is suspect only since the red acts on the run's own tests.
	shown := sinceBase.suspects()
	if !keepsAll || slices.ContainsFunc(sinceRed.suspects(), func(line int) bool {
		return !slices.Contains(shown, line)
	}) {
		return concern
	}
	return nil
}

// IsPartOf reports whether all the code that a file had stands in one piece among other tests.
func IsPartOf(gone Change, content []byte) bool {
	codeOf := func(content []byte) string {
		var code strings.Builder
		for _, line := range codetext.Read(gone.language(), content).Lines {
			if !startsWithAny(line.Code(), "package") {
				code.WriteString(line.Code())
			}
		}
		return code.String()
	}
	return codetext.IsCode(gone.language()) && strings.Contains(codeOf(content), codeOf(gone.Old))
}

// KeepsAnAddedLine reports whether a file still has a line that the old side of a change had added to a base.
func KeepsAnAddedLine(base []byte, c Change) bool {
	before, now := tellingLines(c.language(), base), tellingLines(c.language(), c.New)
	for line := range tellingLines(c.language(), c.Old) {
		if now[line] && !before[line] {
			return true
		}
	}
	return false
}

// tellingLines returns the code of a file's lines. One of a word or two, such as a bracket, says nothing.
func tellingLines(name string, content []byte) map[string]bool {
	lines := map[string]bool{}
	for _, line := range codetext.Read(name, content).Lines {
		if len(line.Words) > 2 {
			lines[line.Code()] = true
		}
	}
	return lines
}

func mark(lines []bool) {
	for i := range lines {
		lines[i] = true
	}
}
