// Package conflict takes apart a file in which git has left conflict markers.
package conflict

import "bytes"

// Sides is a file as it would be if every conflict were decided one way.
type Sides struct {
	Ours, Theirs []byte
	// Base is the common ancestor. It is nil unless git was set to show it.
	Base []byte
	// At is the offset of the first marker.
	At int
}

// The parts of a file, and the markers that lead from one to the next.
const (
	common = iota
	ours
	base
	theirs
)

// Split returns nil if data has no markers, or has them out of order.
func Split(data []byte) *Sides {
	if !bytes.Contains(data, []byte("<<<<<<< ")) {
		return nil
	}
	s := &Sides{Ours: []byte{}, Theirs: []byte{}, At: -1}
	part, offset, hasBase := common, 0, false
	for line := range bytes.Lines(data) {
		switch marker := markerOf(line); {
		case marker == '<' && part == common:
			if part = ours; s.At < 0 {
				s.At = offset
			}
		case marker == '<':
			return nil
		case marker == '|' && part == ours:
			part, hasBase = base, true
		case marker == '=' && (part == ours || part == base):
			part = theirs
		case marker == '>' && part == theirs:
			part = common
		default:
			for side, text := range [...]*[]byte{ours: &s.Ours, base: &s.Base, theirs: &s.Theirs} {
				if text != nil && (part == common || part == side) {
					*text = append(*text, line...)
				}
			}
		}
		offset += len(line)
	}
	if part != common || s.At < 0 {
		return nil
	}
	if !hasBase {
		s.Base = nil
	}
	return s
}

// markerOf returns the character of a marker line, or zero.
func markerOf(line []byte) byte {
	word, _, labelled := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte(" "))
	if len(word) != 7 || bytes.Count(word, word[:1]) != 7 || labelled == (word[0] == '=') {
		return 0
	}
	return word[0]
}
