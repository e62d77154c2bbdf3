// Package conflict takes apart a file in which git has left conflict markers, and compares it with
// the versions that were merged. It reads no file and starts no git.
package conflict

import "bytes"

// Sides is a file as it would be if every conflict were decided one way.
type Sides struct {
	Ours, Theirs []byte
	// Base is the common ancestor. It is nil unless git was set to show it.
	Base []byte
	// At is the offset of the first marker.
	At int
	// Label is what the markers call their side, such as the name of a branch.
	Label string
}

// The parts of a file, and the markers that lead from one to the next.
const (
	common = iota
	ours
	base
	theirs
)

// shortestMarker is git's usual size. It writes longer ones after a rename, and where an attribute asks for them.
const shortestMarker = 7

// Marked reports whether a conflict starts anywhere in data.
func Marked(data []byte) bool {
	start := []byte("<<<<<<< ")
	if !bytes.Contains(data, start) {
		return false
	}
	for line := range bytes.Lines(data) {
		if markerOf(line).sign == '<' {
			return true
		}
	}
	return false
}

// Split returns nil if data has no markers, or has them out of order.
func Split(data []byte) *Sides {
	if !Marked(data) {
		return nil
	}
	s := &Sides{Ours: []byte{}, Theirs: []byte{}, Base: []byte{}, At: -1}
	part, offset, size, hasBase := common, 0, 0, false
	for line := range bytes.Lines(data) {
		m := markerOf(line)
		if part != common && m.size != size {
			m = marker{} // The markers of one conflict have one size.
		}
		switch {
		case m.sign == '<' && part == common:
			part, size = ours, m.size
			if s.At < 0 {
				s.At = offset
			}
		case m.sign == '<':
			return nil
		case m.sign == '|' && part == ours:
			part, hasBase = base, true
		case m.sign == '=' && (part == ours || part == base):
			part = theirs
		case m.sign == '>' && part == theirs:
			part, s.Label = common, string(m.label)
		default:
			for side, text := range [...]*[]byte{ours: &s.Ours, base: &s.Base, theirs: &s.Theirs} {
				if text != nil && (part == common || part == side) {
					*text = append(*text, line...)
				}
			}
		}
		offset += len(line)
	}
	if part != common {
		return nil
	}
	if !hasBase {
		s.Base = nil
	}
	return s
}

// WithoutMarkers returns the lines of all sides, also where one conflict lies within another.
func WithoutMarkers(data []byte) []byte {
	if !Marked(data) {
		return data
	}
	var text []byte
	for line := range bytes.Lines(data) {
		if markerOf(line).sign == 0 {
			text = append(text, line...)
		}
	}
	return text
}

// marker is one of git's lines. It is zero for any other line.
type marker struct {
	sign  byte
	size  int
	label []byte
}

func markerOf(line []byte) marker {
	word, label, labelled := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte(" "))
	if len(word) < shortestMarker || bytes.Count(word, word[:1]) != len(word) {
		return marker{}
	}
	if !bytes.ContainsAny(word[:1], "<|=>") || labelled == (word[0] == '=') {
		return marker{}
	}
	return marker{sign: word[0], size: len(word), label: label}
}
