package splice

import (
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/markdown"
)

const (
	beginWord = "begin"
	endWord   = "end"
)

func (s source) markerLine(word, name string) string {
	if s.hashComments {
		return "# kit:" + word + " " + name
	}
	return "<!-- kit:" + word + " " + name + " -->"
}

// readMarker reads a line in the file's own style of comment.
func (s source) readMarker(line string) (marker, bool) {
	if !s.hashComments {
		return readMarker(line)
	}
	comment, isComment := strings.CutPrefix(line, "#")
	if !isComment {
		return marker{}, false
	}
	return readMarker("<!--" + strings.TrimRight(comment, spaces) + " -->")
}

// marker is a line that starts like a marker, however it goes on.
type marker struct {
	word    string
	name    string // empty if the line is damaged
	colon   int    // the offset of the colon after "kit"
	escapes int    // backslashes before that colon, which make the line text
}

func readMarker(line string) (m marker, ok bool) {
	indent, rest := cutIndent(line)
	rest, ok = strings.CutPrefix(rest, "<!--")
	if !ok || indent > maxIndent {
		return m, false
	}
	rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \t"), "kit")
	if !ok {
		return m, false
	}
	plain := strings.TrimLeft(rest, `\`)
	m.escapes, m.colon = len(rest)-len(plain), len(line)-len(plain)
	inner, closed := strings.CutSuffix(strings.TrimRight(plain, spaces), "-->")
	fields := strings.Fields(inner)
	if len(fields) == 0 || fields[0] != ":"+beginWord && fields[0] != ":"+endWord {
		return m, false
	}
	m.word = fields[0][1:]
	if closed && isBlockName(fields[1:]) {
		m.name = fields[1]
	}
	return m, true
}

// escapeMarkers adds a backslash to each line of a block that looks like a marker, so that it is read as text.
func escapeMarkers(text string) string {
	return rewriteMarkers(text, func(line string, m marker) string { return line[:m.colon] + `\` + line[m.colon:] })
}

func unescapeMarkers(text string) string {
	return rewriteMarkers(text, func(line string, m marker) string {
		if m.escapes == 0 {
			return line
		}
		return line[:m.colon-1] + line[m.colon:]
	})
}

func rewriteMarkers(text string, rewrite func(string, marker) string) string {
	var b strings.Builder
	b.Grow(len(text))
	for line := range strings.Lines(text) {
		if m, ok := readMarker(line); ok {
			line = rewrite(line, m)
		}
		b.WriteString(line)
	}
	return b.String()
}

// maxIndent is the most by which Markdown lets a line be indented before it is code.
const maxIndent = 3

func cutIndent(line string) (indent int, rest string) {
	rest = strings.TrimLeft(line, " ")
	return len(line) - len(rest), rest
}

// fence is an open code fence in the user's text.
type fence struct {
	*markdown.Fence
	start int
	hides bool // there is a marker in it
}

// openFence goes by the line alone. If earlier lines counted, code that is badly indented in a list item would end
// there, and its closing fence would open a block that hides the markers after it.
func openFence(line string, offset int) *fence {
	if opened := markdown.OpenFence(line); opened != nil {
		return &fence{Fence: opened, start: offset}
	}
	return nil
}

// textParser reads a file line by line. Fences count only in the user's text,
// so nothing in a block can hide its end.
type textParser struct {
	*textFile
	text     string
	taken    int // the end of the last marker line
	open     *block
	fence    *fence
	conflict *mergeConflict
	settled  []cut
	names    map[string]bool
}

func parseText(src source, text string) (*textFile, error) {
	p := textParser{textFile: &textFile{source: src}, text: text, names: map[string]bool{}}
	offset := 0
	for line := range strings.Lines(text) {
		if err := p.read(line, offset); err != nil {
			return nil, err
		}
		offset += len(line)
	}
	// A fence in a list item ends with that item.
	unclosed := p.fence != nil && !p.fence.Nested()
	switch {
	case p.open != nil:
		return nil, diag.Errorf("the block %q has no end marker", p.open.name).At(p.at(text, p.taken-1)).
			WithFix("Put the line %s after the block's text, or delete the block with its marker.",
				p.markerLine(endWord, p.open.name))
	case unclosed && p.fence.hides:
		return nil, diag.Errorf("this code fence is never closed, and hides a marker of kit's").
			At(p.at(text, p.fence.start)).
			WithFix("Put a line with %s where the code ends.", p.fence.Run)
	case unclosed:
		offset = p.fence.start
	}
	if len(p.settled) > 0 {
		return parseText(src, applyCuts(text, p.settled))
	}
	p.rest, p.unclosed = text[p.taken:offset], text[offset:]
	for _, b := range p.blocks {
		p.claimGap(b)
	}
	return p.textFile, nil
}

func (p *textParser) read(line string, offset int) error {
	m, isMarker := p.readMarker(line)
	isMarker = isMarker && m.escapes == 0
	kind := markdown.Text
	if p.fence != nil {
		kind = p.fence.Read(line)
	}
	if kind != markdown.Inside {
		p.fence = nil
	}
	switch {
	case kind == markdown.Closing:
	case kind == markdown.Inside:
		p.fence.hides = p.fence.hides || isMarker
	case isMarker:
		return p.mark(m, line, offset)
	case p.open == nil && strings.Contains(line, "\r<!-- kit:"):
		return diag.Errorf("the lines around a marker end in a carriage return alone").At(p.at(p.text, offset)).
			WithFix("Save the file with LF or CRLF line ends.")
	case p.open == nil:
		p.fence = openFence(line, offset)
		return p.followConflict(line, offset)
	}
	return nil
}

func (p *textParser) mark(m marker, line string, offset int) error {
	fail := func(d diag.Diagnostic) error {
		if p.conflict != nil {
			return p.conflictError()
		}
		return d.At(p.at(p.text, offset))
	}
	switch {
	case m.name == "":
		return fail(diag.Errorf("a marker is damaged").
			WithFix("Write it as %s, alone on its line.", p.markerLine(m.word, "NAME")))
	case p.open != nil && (m.word == beginWord || m.name != p.open.name):
		return fail(diag.Errorf("a marker for %q is inside the block %q", m.name, p.open.name).
			WithFix("Put the line %s where that block ends, or delete this marker.",
				p.markerLine(endWord, p.open.name)))
	case p.open != nil:
		p.open.body, p.open.end = p.text[p.taken:offset], line
		p.open = nil
	case m.word == endWord:
		return fail(diag.Errorf("the block %q has no begin marker", m.name).
			WithFix("Put the line %s before the block's text and outside any code fence, "+
				"or delete the block with its marker.",
				p.markerLine(beginWord, m.name)))
	case p.names[m.name]:
		return fail(diag.Errorf("the block %q appears twice", m.name).
			WithFix("Delete one of the two, with its markers."))
	default:
		p.open = &block{name: m.name, before: p.text[p.taken:offset], begin: line}
		p.blocks = append(p.blocks, p.open)
		p.names[m.name] = true
	}
	p.taken = offset + len(line)
	return nil
}
