package tally

import "strings"

// YAML counts the values in YAML: one for each field, element and comment. In brackets, where the library may
// hold all tokens at once, an element counts as one and a half, and a field as three. The length of a text is free.
//
// It cuts the text into tokens as the library's scanner does. After a form that is rare and hard to
// follow, it takes every sign for a value. So it can count too many, and never far too few.
func YAML(text string) int {
	// The library takes each of these for a line end.
	for _, lineEnd := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		text = strings.ReplaceAll(text, lineEnd, "\n")
	}
	s := scanner{text: text, keyColumn: noColumn, previous: sign}
	for s.skipSpace(); s.at < len(text) && s.brackets <= libraryDepth; s.skipSpace() {
		s.token()
	}
	return 1 + s.halves/2 + tagPrefixes(text)
}

// tagPrefixes returns the cost of the %TAG lines, in values. The library copies their text into each tag,
// and compares each of them with the others.
func tagPrefixes(text string) int {
	const bytesOfValue = 128
	if !strings.Contains(text, "%TAG") {
		return 0
	}
	lines, longest := 0, 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeft(line, byteOrderMark), "%TAG") {
			lines++
			longest = max(longest, len(line))
		}
	}
	return strings.Count(text, "!") * (longest + lines) / bytesOfValue
}

const (
	// libraryDepth is the number of open brackets at which the library gives up.
	libraryDepth  = 10_000
	noColumn      = -1
	byteOrderMark = "\ufeff"
	flowSigns     = ",[]{}"
)

type kind int

const (
	// sign is a token that a value follows, such as a dash or a colon.
	sign kind = iota
	quoted
	closing
	other
)

type scanner struct {
	text          string
	at, lineStart int
	// halves is the count so far, in halves of a value.
	halves   int
	previous kind
	// brackets is the number of open ones, and indents has the column of each open block.
	brackets int
	indents  []int
	// keyColumn is where the key starts, if a colon follows on this line.
	keyColumn int
}

func (s *scanner) column() int { return s.at - s.lineStart }

func (s *scanner) indent() int {
	if len(s.indents) == 0 {
		return noColumn
	}
	return s.indents[len(s.indents)-1]
}

// peek returns a line end past the end of the text.
func (s *scanner) peek(ahead int) byte {
	if s.at+ahead >= len(s.text) {
		return '\n'
	}
	return s.text[s.at+ahead]
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func isFlowSign(c byte) bool { return strings.IndexByte(flowSigns, c) >= 0 }

// skipTo moves to the next of some characters.
func (s *scanner) skipTo(characters string) {
	if distance := strings.IndexAny(s.text[s.at:], characters); distance >= 0 {
		s.at += distance
	} else {
		s.at = len(s.text)
	}
}

func (s *scanner) skipSpace() {
	for ; s.at < len(s.text) && isSpace(s.text[s.at]); s.at++ {
		if s.text[s.at] == '\n' {
			s.lineStart = s.at + 1
			s.keyColumn = noColumn
		}
	}
}

func (s *scanner) atDocumentMarker() bool {
	rest := s.text[s.at:]
	return s.column() == 0 && (strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "...")) && isSpace(s.peek(3))
}

// countAllSigns ends the scan, and counts each sign that is left as a key with its value.
func (s *scanner) countAllSigns() {
	for _, c := range flowSigns + "-?:#&*!%\"'\n" {
		s.halves += 3 * strings.Count(s.text[s.at:], string(c))
	}
	s.at = len(s.text)
}

func (s *scanner) token() {
	c := s.peek(0)
	if c == '#' {
		s.halves += 2
		s.skipTo("\n")
		return
	}
	for s.brackets == 0 && s.indent() > s.column() {
		s.indents = s.indents[:len(s.indents)-1]
	}
	switch {
	case strings.HasPrefix(s.text[s.at:], byteOrderMark):
		s.countAllSigns()
	case s.column() == 0 && c == '%':
		s.halves += 2
		s.skipTo("\n")
	case s.atDocumentMarker():
		s.documentMarker()
	case (c == '-' || c == '?' || c == ':') && isSpace(s.peek(1)):
		s.indicator(c)
	case c == ':' && s.brackets > 0 && s.previous == quoted: // as in JSON
		s.indicator(c)
	case c == ':' && s.brackets > 0:
		s.countAllSigns()
	default:
		s.value(c)
	}
}

func (s *scanner) documentMarker() {
	if s.brackets > 0 {
		s.countAllSigns()
		return
	}
	s.halves += 2
	s.at += len("---")
	s.indents = nil
	s.previous = sign
}

// indicator reads a dash, a question mark or a colon.
func (s *scanner) indicator(c byte) {
	column := s.column()
	switch {
	case s.brackets > 0:
	case c == ':' && s.previous == closing: // a list or a mapping as a key
		s.countAllSigns()
		return
	case c == ':' && s.keyColumn != noColumn:
		column = s.keyColumn
		s.halves-- // the key has counted
	}
	if s.brackets == 0 && column > s.indent() {
		s.indents = append(s.indents, column)
	}
	s.halves += 2
	s.at++
	s.keyColumn = noColumn
	s.previous = sign
}

// value reads a token that is a value or a part of one.
func (s *scanner) value(c byte) {
	// In a block, the sign before a value has counted for it.
	if s.brackets > 0 || s.previous != sign || s.keyColumn == noColumn && s.column() <= s.indent() {
		s.halves++
	}
	if s.keyColumn == noColumn {
		s.keyColumn = s.column()
	}
	s.previous = other
	switch c {
	case '[', '{':
		s.brackets++
		s.at++
	case ']', '}':
		s.brackets = max(0, s.brackets-1)
		s.previous = closing
		s.at++
	case ',':
		s.halves++
		s.at++
	case '&', '*', '!':
		s.name()
	case '"', '\'':
		s.quotedText(c)
	case '|', '>':
		s.blockText()
	default:
		s.plainText()
	}
}

// name reads an anchor, an alias or a tag.
func (s *scanner) name() {
	start := s.at
	s.skipTo(" \t\n" + flowSigns)
	if strings.ContainsAny(s.text[start:s.at], ":<\"#") {
		s.at = start
		s.countAllSigns()
	}
}

func (s *scanner) quotedText(quote byte) {
	start := s.at
	if quote == '"' {
		s.at += quotedLength(s.text[s.at:])
	}
	for quote == '\'' && s.peek(0) == quote { // two in a row stand for one
		s.at++
		s.skipTo("'")
		s.at = min(s.at+1, len(s.text))
	}
	if lineEnd := strings.LastIndexByte(s.text[start:s.at], '\n'); lineEnd >= 0 {
		s.lineStart = start + lineEnd + 1
	}
	s.previous = quoted
}

// plainText reads a value without quotes, which goes on over the lines that are indented further than its block.
func (s *scanner) plainText() {
	for s.at++; s.at < len(s.text); {
		switch c := s.text[s.at]; {
		case isSpace(c):
			s.skipSpace()
			if s.peek(0) == '#' || s.atDocumentMarker() || s.brackets == 0 && s.column() <= s.indent() {
				return
			}
		case c == ':' && isSpace(s.peek(1)), s.brackets > 0 && isFlowSign(c):
			return
		case c == ':' && s.brackets > 0 && isFlowSign(s.peek(1)):
			s.countAllSigns()
		default:
			s.at++
		}
	}
}

// blockText reads the text under | or >.
func (s *scanner) blockText() {
	if s.brackets > 0 {
		s.countAllSigns()
		return
	}
	header := s.at
	s.skipTo(" \t\n")
	textColumn := noColumn
	if digit := strings.IndexAny(s.text[header:s.at], "123456789"); digit >= 0 {
		textColumn = max(0, s.indent()) + int(s.text[header+digit]-'0')
	}
	widest := s.indent() + 1
	for s.skipTo("\n"); s.at < len(s.text); s.skipTo("\n") {
		s.at++
		s.lineStart = s.at
		s.keyColumn = noColumn
		for s.peek(0) == ' ' {
			s.at++
		}
		widest = max(widest, s.column())
		if s.peek(0) == '\n' {
			continue
		}
		if textColumn == noColumn {
			textColumn = widest
		}
		if s.column() < textColumn {
			return
		}
	}
}
