// Package conflict takes apart a file in which git has left conflict markers, and compares it with
// the versions that were merged. It reads no file and starts no git.
package conflict

import (
	"bytes"
	"strings"
)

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

// The parts of a file. Each marker leads from one to the next.
const (
	common = iota
	ours
	base
	theirs
)

// MarkerSize is git's usual size. It writes longer ones after a rename, and where an attribute asks for them.
const MarkerSize = 7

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
	part := common
	var offset, size int
	hasBase := false
	for line := range bytes.Lines(data) {
		m := markerOf(line)
		if part != common && m.size != size {
			m = marker{} // All markers of one conflict have the same size, so this line is text.
		}
		switch {
		case m.sign == '<' && part == common:
			part = ours
			size = m.size
			if s.At < 0 {
				s.At = offset
			}
		case m.sign == '<':
			return nil
		case m.sign == '|' && part == ours:
			part = base
			hasBase = true
		case m.sign == '=' && (part == ours || part == base):
			part = theirs
		case m.sign == '>' && part == theirs:
			part = common
			s.Label = string(m.label)
		default:
			s.add(part, line)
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

// add gives a line to the sides that have it.
func (s *Sides) add(part int, line []byte) {
	if part == common || part == ours {
		s.Ours = append(s.Ours, line...)
	}
	if part == common || part == base {
		s.Base = append(s.Base, line...)
	}
	if part == common || part == theirs {
		s.Theirs = append(s.Theirs, line...)
	}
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

// MarkerStart returns the sign of the marker that a line starts with, which is one of < | = and >, and how often it
// is repeated. Both are zero if the line starts with no marker. What may follow a marker is for the caller to judge.
func MarkerStart[T string | []byte](line T) (sign byte, size int) {
	for size < len(line) && line[size] == line[0] {
		size++
	}
	if size < MarkerSize || strings.IndexByte("<|=>", line[0]) < 0 {
		return 0, 0
	}
	return line[0], size
}

// markerOf takes only what git itself writes: a row of = has nothing after it, and any other marker has a label.
func markerOf(line []byte) marker {
	sign, size := MarkerStart(line)
	if sign == 0 {
		return marker{}
	}
	rest := bytes.TrimRight(line[size:], "\r\n")
	label, hasLabel := bytes.CutPrefix(rest, []byte(" "))
	if sign == '=' && len(rest) > 0 || sign != '=' && !hasLabel {
		return marker{}
	}
	return marker{sign: sign, size: size, label: label}
}
