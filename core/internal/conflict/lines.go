package conflict

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// Lines returns the lines of a text, except git's markers and blank lines. Each is without its line end and
// its final comma, since a JSON entry gains or loses that comma when its neighbours change.
func Lines(text []byte) []string {
	var lines []string
	for line := range bytes.Lines(WithoutMarkers(text)) {
		line = bytes.TrimRight(line, ", \t\r\n")
		if len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return lines
}

// LineSet holds the [Lines] of some texts. A merge invents no line, so a person wrote any line that no version has.
type LineSet map[string]bool

// LinesOf returns the set of the lines of all these texts.
func LinesOf(texts ...[]byte) LineSet {
	set := LineSet{}
	for _, text := range texts {
		set.Add(text)
	}
	return set
}

// Add puts a text's lines in the set.
func (s LineSet) Add(text []byte) {
	for _, line := range Lines(text) {
		s[line] = true
	}
}

// Covers reports whether the set has each line of a text.
func (s LineSet) Covers(text []byte) bool {
	return !slices.ContainsFunc(Lines(text), func(line string) bool { return !s[line] })
}

// Merge makes the changes of both sides to base. Like git, it gives up where they touch.
func Merge(base, ours, theirs []byte) (merged []byte, ok bool) {
	edits := slices.Concat(udiff.Lines(string(base), string(ours)), udiff.Lines(string(base), string(theirs)))
	slices.SortFunc(edits, func(a, b udiff.Edit) int { return cmp.Compare(a.Start, b.Start) })
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].Start <= edits[i-1].End {
			return nil, false
		}
	}
	merged, err := udiff.ApplyBytes(base, edits)
	return merged, err == nil
}

// LineEndsLike gives a version from git's history the line ends of the checkout's file.
func LineEndsLike(file, version []byte) []byte {
	crlf := []byte("\r\n")
	if bytes.Contains(version, crlf) || !bytes.Contains(file, crlf) {
		return version
	}
	return bytes.ReplaceAll(version, []byte("\n"), crlf)
}
