package markdown

import (
	"slices"
	"strings"
)

const (
	// maxIndent is the most by which a marker can be indented.
	maxIndent = 3
	// maxDepth bounds the work for one line. Deeper list items and quotes are text.
	maxDepth = 64
	tabWidth = 4
)

// Kind is what a line is.
type Kind int

// The kinds of lines.
const (
	// Text is a line outside code that does not go on with a paragraph, and Continuation is one that does.
	Text Kind = iota
	Continuation
	// Comment is a line of an HTML comment that starts a line.
	Comment
	// Opening, Inside and Closing are the lines of a fenced block.
	Opening
	Inside
	Closing
)

// Fenced reports whether the line is part of a fenced block.
func (k Kind) Fenced() bool { return k >= Opening }

// container is a quote, or else a list item, given as the width by which its lines are indented.
type container int

const quote container = 0

// Fence is a fenced block that is open.
type Fence struct {
	// Run is its backticks or tildes.
	Run    string
	within []container
}

// OpenFence returns the block that a line opens, judged without the lines before it, or nil.
func OpenFence(line string) *Fence {
	var s Scanner
	s.Read(line)
	return s.fence
}

// Nested reports whether the block ends with a list item or a quote, if nothing closes it before.
func (f *Fence) Nested() bool { return len(f.within) > 0 }

// Read says whether the next line is [Inside] the block or [Closing] it. Otherwise it is past the block, and [Text].
func (f *Fence) Read(line string) Kind {
	rest, depth := enter(tidy(line), f.within)
	if depth < len(f.within) {
		return Text
	}
	indent, rest := cutIndent(rest)
	if indent <= maxIndent && strings.HasPrefix(rest, f.Run) && strings.TrimLeft(rest, f.Run[:1]) == "" {
		return Closing
	}
	return Inside
}

// Scanner reads a text line by line. The zero value is at the start of a text.
type Scanner struct {
	open               []container
	fence              *Fence
	paragraph, comment bool
}

// Read takes the next line, with or without its end.
func (s *Scanner) Read(line string) Kind {
	if s.fence != nil {
		kind := s.fence.Read(line)
		if kind != Inside {
			s.fence = nil
		}
		if kind != Text {
			return kind
		}
	}
	if s.comment {
		s.comment = !strings.Contains(line, "-->")
		return Comment
	}
	rest, depth := enter(tidy(line), s.open)
	rest, opened := openContainers(rest, maxDepth-depth, s.paragraph && depth == len(s.open))
	indent, rest := cutIndent(rest)
	run, comment := fenceRun(rest), strings.HasPrefix(rest, "<!--")
	isProse := rest != "" && run == "" && !comment && !isHeading(rest) && !isRule(rest)
	if isProse && s.paragraph && len(opened) == 0 {
		return Continuation // A paragraph stays in its list item or quote even without the indent or marker.
	}
	s.open = append(s.open[:depth], opened...)
	s.paragraph = isProse
	switch {
	case comment:
		s.comment = !strings.Contains(rest, "-->")
		return Comment
	case run != "":
		s.fence = &Fence{Run: run, within: slices.Clone(s.open)}
		if indent > maxIndent {
			// To CommonMark this is indented code, which lasts for as long as the lines are indented.
			s.fence.within = append(s.fence.within, container(max(maxIndent+1, indent-maxIndent)))
		}
		return Opening
	}
	return Text
}

// tidy drops the blanks at the end of a line, and turns its tabs into spaces.
func tidy(line string) string {
	line = strings.TrimRight(line, " \t\r\n")
	if !strings.Contains(line, "\t") {
		return line
	}
	var wide strings.Builder
	for piece := range strings.SplitSeq(line, "\t") {
		wide.WriteString(piece)
		wide.WriteString(strings.Repeat(" ", tabWidth-wide.Len()%tabWidth))
	}
	return strings.TrimRight(wide.String(), " ")
}

func cutIndent(line string) (indent int, rest string) {
	rest = strings.TrimLeft(line, " ")
	return len(line) - len(rest), rest
}

// enter takes the markers and indents of open containers off a line, and counts those that it is still in.
func enter(line string, open []container) (rest string, depth int) {
	for depth, c := range open {
		indent, text := cutIndent(line)
		switch {
		case c == quote && indent <= maxIndent && strings.HasPrefix(text, ">"):
			line = strings.TrimPrefix(text[1:], " ")
		case c != quote && (line == "" || indent >= int(c)):
			line = line[min(int(c), len(line)):]
		default:
			return line, depth
		}
	}
	return line, len(open)
}

// openContainers takes the markers of new list items and quotes off a line, up to the most that there is room for.
func openContainers(line string, most int, inParagraph bool) (rest string, opened []container) {
	for len(opened) < most {
		indent, text := cutIndent(line)
		if indent > maxIndent {
			break
		}
		if quoted, ok := strings.CutPrefix(text, ">"); ok {
			line = strings.TrimPrefix(quoted, " ")
			opened = append(opened, quote)
			continue
		}
		marker, after, _ := strings.Cut(text, " ")
		if !isBullet(marker) || isRule(text) {
			break
		}
		// A sentence may wrap just before a number.
		if inParagraph && len(opened) == 0 && (after == "" || len(marker) > 1 && marker[:len(marker)-1] != "1") {
			break
		}
		gap, _ := cutIndent(after)
		if gap > maxIndent {
			gap = 0
		}
		line = after[gap:]
		opened = append(opened, container(indent+len(marker)+1+gap))
	}
	return line, opened
}

func isBullet(marker string) bool {
	sign := strings.TrimLeft(marker, "0123456789")
	if sign == marker {
		return sign == "-" || sign == "*" || sign == "+"
	}
	return sign == "." || sign == ")"
}

func isHeading(text string) bool {
	_, level := Heading(text)
	return level > 0
}

// isRule reports whether text is a horizontal rule, or the line that underlines a heading.
func isRule(text string) bool {
	mark := text[:1]
	return strings.ContainsAny(mark, "-*_=") && strings.TrimLeft(text, mark+" ") == "" && strings.Count(text, mark) >= 3
}

// fenceRun returns the backticks or tildes with which text opens a block, or "".
func fenceRun(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return text[:len(text)-len(info)]
}
