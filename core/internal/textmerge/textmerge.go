// Package textmerge joins two sets of changes to one text. Its texts have LF line ends.
//
// Unlike git, it lets changes to neighbouring lines stand together, since in prose a line is often a paragraph.
package textmerge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Conflict is a place that both sides have changed, in different ways.
type Conflict struct {
	// Line is where it starts in the base.
	Line               int
	Base, Ours, Theirs string
}

// Change replaces the pieces of a text from Start up to End.
type Change struct {
	Start, End int
	New        []string
}

// Split returns the lines of a text, each with its line end.
func Split(text string) []string { return slices.Collect(strings.Lines(text)) }

// Diff returns the changes that turn one list of pieces into another, in order.
func Diff(from, to []string) (changes []Change) {
	for _, d := range lcs.DiffLines(from, to) {
		changes = append(changes, Change{Start: d.Start, End: d.End, New: to[d.ReplStart:d.ReplEnd]})
	}
	return changes
}

// Apply returns the text of the pieces from start up to end, with changes that lie between those.
func Apply(pieces []string, start, end int, changes []Change) string {
	var result []string
	for _, c := range changes {
		result = append(append(result, pieces[start:c.Start]...), c.New...)
		start = c.End
	}
	return strings.Join(append(result, pieces[start:end]...), "")
}

// Lines makes the changes of both sides to base, or returns the first conflict.
func Lines(base, ours, theirs string) (string, *Conflict) {
	return mergeLines(base, ours, theirs, place.byLines)
}

// Words is [Lines] for a side, theirs, that is a translation of base. Both sides may change different words of a line.
func Words(base, ours, theirs string) (string, *Conflict) {
	return mergeLines(base, ours, theirs, place.byWords)
}

// mergeLines treats the line end after the last line as a change of its own, so that it causes no conflict.
func mergeLines(base, ours, theirs string, settle func(place) (string, bool)) (string, *Conflict) {
	isOpen := func(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }
	lines := func(text string) []string {
		if isOpen(text) {
			text += "\n"
		}
		return Split(text)
	}
	merged, failed := merge(lines(base), lines(ours), lines(theirs), settle)
	if failed != nil {
		return "", &Conflict{
			Line: failed.start + 1, Base: failed.with(nil), Ours: failed.with(failed.ours),
			Theirs: failed.with(failed.theirs),
		}
	}
	endsOpen := isOpen(theirs)
	if isOpen(ours) != isOpen(base) {
		endsOpen = isOpen(ours)
	}
	if endsOpen {
		merged = strings.TrimSuffix(merged, "\n")
	}
	return merged, nil
}

// place is a stretch of the base in which changes overlap or touch.
type place struct {
	base         []string
	start, end   int
	ours, theirs []Change
}

func (p place) with(changes []Change) string { return Apply(p.base, p.start, p.end, changes) }

// merge asks settle about each place that the sides have changed differently, and returns the first that it gives up.
func merge(base, ours, theirs []string, settle func(place) (string, bool)) (string, *place) {
	var settled []Change
	for _, p := range places(base, Diff(base, ours), Diff(base, theirs)) {
		text := p.with(p.ours)
		switch {
		case p.ours == nil:
			text = p.with(p.theirs)
		case p.theirs != nil && text != p.with(p.theirs):
			var ok bool
			text, ok = settle(p)
			if !ok {
				return "", &p
			}
		}
		settled = append(settled, Change{Start: p.start, End: p.end, New: []string{text}})
	}
	return Apply(base, 0, len(base), settled), nil
}

func places(base []string, ours, theirs []Change) (all []place) {
	for len(ours)+len(theirs) > 0 {
		isOurs := len(theirs) == 0 || len(ours) > 0 && ours[0].Start <= theirs[0].Start
		side := &theirs
		if isOurs {
			side = &ours
		}
		c := (*side)[0]
		*side = (*side)[1:]
		if len(all) == 0 || c.Start > all[len(all)-1].end {
			all = append(all, place{base: base, start: c.Start})
		}
		p := &all[len(all)-1]
		p.end = max(p.end, c.End)
		if isOurs {
			p.ours = append(p.ours, c)
		} else {
			p.theirs = append(p.theirs, c)
		}
	}
	return all
}

// sideBySide makes the changes of both sides if none overlap. Of two insertions at one point, theirs comes first.
func (p place) sideBySide() (string, bool) {
	both := slices.Concat(p.theirs, p.ours)
	slices.SortStableFunc(both, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	for i := 1; i < len(both); i++ {
		if both[i].Start < both[i-1].End {
			return "", false
		}
	}
	return p.with(both), true
}

func (p place) byLines() (string, bool) {
	switch {
	case includes(p.theirs, p.ours):
		return p.with(p.theirs), true
	case includes(p.ours, p.theirs):
		return p.with(p.ours), true
	}
	for _, a := range p.ours {
		for _, b := range p.theirs {
			isShared := func(line string) bool { return strings.TrimSpace(line) != "" && slices.Contains(b.New, line) }
			// Two additions at one point may say the same in other words, and a shared line would be there twice.
			if a.Start == b.End && a.End == b.Start || slices.ContainsFunc(a.New, isShared) {
				return "", false
			}
		}
	}
	return p.sideBySide()
}

// includes reports whether one side's changes make all those of the other, and perhaps more.
// To remove lines is not part of rewriting them.
func includes(larger, smaller []Change) bool {
	for _, small := range smaller {
		has := func(large Change) bool {
			if large.Start > small.Start || large.End < small.End || len(small.New) == 0 && len(large.New) > 0 {
				return false
			}
			return strings.Contains("\n"+strings.Join(large.New, ""), "\n"+strings.Join(small.New, ""))
		}
		if !slices.ContainsFunc(larger, has) {
			return false
		}
	}
	return true
}

func (p place) byWords() (string, bool) {
	if text, ok := p.sideBySide(); ok {
		return text, true
	}
	text, failed := merge(words(p.with(nil)), words(p.with(p.ours)), words(p.with(p.theirs)), place.sideBySide)
	return text, failed == nil
}

// words cuts a text into runs of letters and digits, and single other characters.
func words(text string) (pieces []string) {
	start, wasInWord := 0, false
	for i, r := range text {
		isInWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if i > 0 && (!isInWord || !wasInWord) {
			pieces, start = append(pieces, text[start:i]), i
		}
		wasInWord = isInWord
	}
	if start < len(text) {
		pieces = append(pieces, text[start:])
	}
	return pieces
}
