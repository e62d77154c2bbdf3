package codetext

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/textmerge"
)

// Additions reports whether a text is an older one with whole lines added, however the old lines are wrapped now.
// If so, it says of each of the text's lines whether it is new.
func Additions(old, now *Text) (isNew []bool, ok bool) {
	wanted := wordsOf(old.Lines)
	// A way is one choice of which lines so far are old. The best has the fewest stretches of new lines.
	type way struct {
		cost int
		// indent is the least of the stretch of new lines that it is in.
		indent int
		// line is the last one that it takes for old, and before the way up to that.
		line   int
		before *way
	}
	const perStretch = 1000
	startOfStretch := func(line int) int {
		// Of two places for a stretch, the better is where it starts a statement that is least indented.
		return perStretch + 2*now.Lines[line].Indent + max(0, -now.Lines[line].Opens)
	}
	// open has, by how many of the old words they have met, the best ways that are within a stretch of new lines.
	// adjoining has those that have taken the line before.
	open, adjoining := map[int]*way{}, map[int]*way{0: {line: -1}}
	left := len(wordsOf(now.Lines))
	for i, line := range now.Lines {
		next := map[int]*way{}
		for _, ways := range []map[int]*way{adjoining, open} {
			for met, w := range ways {
				end := met + len(line.Words)
				if len(wanted)-met > left {
					delete(ways, met)
				} else if end <= len(wanted) && slices.Equal(wanted[met:end], line.Words) &&
					(next[end] == nil || w.cost < next[end].cost) {
					next[end] = &way{cost: w.cost, line: i, before: w}
				}
			}
		}
		// A stretch that leaves the block in which it began is more likely two stretches.
		for met, w := range open {
			if line.Indent < w.indent {
				open[met] = &way{cost: w.cost + 2*perStretch, indent: line.Indent, line: w.line, before: w.before}
			}
		}
		for met, w := range adjoining {
			if cost := w.cost + startOfStretch(i); open[met] == nil || cost < open[met].cost {
				open[met] = &way{cost: cost, indent: line.Indent, line: w.line, before: w.before}
			}
		}
		adjoining, left = next, left-len(line.Words)
	}
	best := adjoining[len(wanted)]
	if other := open[len(wanted)]; best == nil || other != nil && other.cost < best.cost {
		best = other
	}
	isNew = slices.Repeat([]bool{true}, len(now.Lines))
	for w := best; w != nil && w.line >= 0; w = w.before {
		isNew[w.line] = false
	}
	// A line with only a closing parenthesis has no words to tell it by, so it goes with the line above.
	for i := 1; i < len(isNew); i++ {
		if len(now.Lines[i].Words) == 0 && now.Lines[i].Opens < 0 && isNew[i-1] {
			isNew[i] = true
		}
	}
	return isNew, best != nil
}

// Parents returns, for each line, the index of the nearest line above it that is less indented, or -1.
func (t *Text) Parents() []int {
	parents := make([]int, len(t.Lines))
	for i, line := range t.Lines {
		parent := i - 1
		for parent >= 0 && t.Lines[parent].Indent >= line.Indent {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

// Change replaces the lines from Start up to End with those of another text from NewStart up to NewEnd.
type Change struct{ Start, End, NewStart, NewEnd int }

// Changes returns the stretches of lines in which two texts differ in more than their layout.
func Changes(old, now *Text) (changes []Change) {
	keys := func(t *Text) (keys []string) {
		for _, line := range t.Lines {
			keys = append(keys, line.Key())
		}
		return keys
	}
	oldKeys, newKeys := keys(old), keys(now)
	isGone := make([]bool, len(oldKeys))
	for _, d := range textmerge.Diff(oldKeys, newKeys) {
		copy(isGone[d.Start:d.End], slices.Repeat([]bool{true}, d.End-d.Start))
	}
	// Tests are much alike, so each line that stays is taken for the first that it can be.
	var c Change
	for i := 0; i <= len(oldKeys); i++ {
		switch {
		case i == len(oldKeys):
			c.NewEnd = len(newKeys)
		case isGone[i]:
			continue
		default:
			c.NewEnd = c.NewStart + slices.Index(newKeys[c.NewStart:], oldKeys[i])
		}
		c.End = i
		if !slices.Equal(wordsOf(old.Lines[c.Start:c.End]), wordsOf(now.Lines[c.NewStart:c.NewEnd])) {
			changes = append(changes, c)
		}
		c = Change{Start: i + 1, NewStart: c.NewEnd + 1}
	}
	return changes
}

// Key is the same for two lines that have the same code.
func (l Line) Key() string { return strings.Join(l.Words, " ") }

// ChangedLines shows all [Changes].
func ChangedLines(old, now *Text) (shown []string) {
	for _, change := range Changes(old, now) {
		shown = append(shown, change.Show(old, now)...)
	}
	return shown
}

// Show returns the change as a diff does, under a line that starts with @@ and says where it is.
func (c Change) Show(old, now *Text) []string {
	shown := []string{"@@"}
	for above := c.Start - 1; above >= 0 && c.Start < len(old.Lines); above-- {
		if old.Lines[above].Indent < old.Lines[c.Start].Indent {
			shown[0] += " " + strings.TrimSpace(old.Lines[above].Written)
			break
		}
	}
	for _, line := range old.Lines[c.Start:c.End] {
		shown = append(shown, "-"+line.Written)
	}
	for _, line := range now.Lines[c.NewStart:c.NewEnd] {
		shown = append(shown, "+"+line.Written)
	}
	return shown
}
