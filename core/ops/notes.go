package ops

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/wording"
)

// noteGroup is the notes that say the same of different files, or of the hooks of different events.
type noteGroup struct {
	// summary has no event in it.
	summary       string
	files, events []string
}

// RankNotes words the notes of reading some kits, a line for those that say the same, the gravest first.
func RankNotes(notes diag.List) (lines []string) {
	var groups []*noteGroup
	bySummary := map[string]*noteGroup{}
	for _, note := range notes {
		summary, event := withoutEvent(note.Summary)
		g := bySummary[summary]
		if g == nil {
			g = &noteGroup{summary: summary}
			groups, bySummary[summary] = append(groups, g), g
		}
		if note.File != "" && !slices.Contains(g.files, note.File) {
			g.files = append(g.files, note.File)
		}
		if event != "" && !slices.Contains(g.events, event) {
			g.events = append(g.events, event)
		}
	}
	slices.SortStableFunc(groups, func(a, b *noteGroup) int { return a.rank() - b.rank() })
	for _, g := range groups {
		lines = append(lines, g.line())
	}
	return lines
}

// withoutEvent takes the event out of "skipped the EVENT hooks: why".
func withoutEvent(summary string) (rest, event string) {
	after, isSkip := strings.CutPrefix(summary, "skipped the ")
	event, why, isHooks := strings.Cut(after, " hooks: ")
	if !isSkip || !isHooks || strings.Contains(event, " ") {
		return summary, ""
	}
	return "skipped the hooks: " + why, event
}

// rank is low for what changes most in how a kit behaves: hooks, servers and restrictions, and then whole parts.
func (g *noteGroup) rank() int {
	has := func(text string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	subject, _, _ := strings.Cut(g.summary, ": ")
	isSkip, isKey := has(subject, "skipped", "left out"), has(subject, "the key ")
	isProcessFile := slices.ContainsFunc(g.files, func(file string) bool {
		return subject == "skipped" && has(path.Base(file), "hooks", "mcp", "policies")
	})
	switch {
	case isSkip && !isKey && has(subject, "hook", "server"), isProcessFile, has(subject, "limit", "permission"):
		return 0
	case has(g.summary, "no such kind", "withheld"):
		return 1
	case isKey && has(subject, `.if"`, "ools", "deny", "sandbox"):
		return 2
	case isSkip && !isKey:
		return 3
	case isSkip:
		return 4
	}
	return 5
}

// line starts with what the notes are about.
func (g *noteGroup) line() string {
	const named = 2
	subject, why, hasReason := strings.Cut(g.summary, ": ")
	switch {
	case len(g.events) > 0:
		return "skipped the hooks on " + wording.Some(g.events, named) + ": " + why
	case len(g.files) == 0:
		return g.summary
	case hasReason && (subject == "skipped" || subject == "left out"):
		return subject + " " + wording.Some(g.files, 1) + ": " + why
	case hasReason:
		return subject + " in " + wording.Some(g.files, 1) + ": " + why
	}
	return wording.Some(g.files, 1) + ": " + g.summary
}
