package state

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/internal/textfile"
)

// editor changes byte ranges of a workspace file. hclwrite would reformat all of it.
type editor struct {
	text   []byte
	eol    string
	parsed *hclsyntax.Body
}

func (c *Config) editor() *editor {
	e := &editor{text: c.Text, eol: "\n"}
	if c.Text == nil {
		e.text = fmt.Appendf(nil, newConfig, configFormat)
	} else if !readableAsItIs(c.Text) {
		e.text, _ = textfile.Decode(c.file, c.Text) // ParseConfig has already decoded it without a fault
	}
	if bytes.Contains(e.text, []byte("\r\n")) {
		e.eol = "\r\n"
	}
	return e
}

// readableAsItIs reports whether HCL reads the stored bytes as it reads their [textfile.Decode].
func readableAsItIs(text []byte) bool {
	if !utf8.Valid(text) || bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n")) {
		return false
	}
	_, faults := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	return !faults.HasErrors()
}

func (e *editor) body() *hclsyntax.Body {
	if e.parsed == nil {
		file, _ := hclsyntax.ParseConfig(e.text, "", hcl.InitialPos) // the result is parsed again, strictly
		e.parsed = file.Body.(*hclsyntax.Body)
	}
	return e.parsed
}

func (e *editor) replace(start, end int, text string) {
	e.text = slices.Concat(e.text[:start], []byte(strings.ReplaceAll(text, "\n", e.eol)), e.text[end:])
	e.parsed = nil
}

// insertLines adds lines at the start of a line, or at the end of the file.
func (e *editor) insertLines(at int, lines string) {
	if at != e.lineStart(at) {
		lines = "\n" + lines
	}
	e.replace(at, at, lines)
}

func (e *editor) lineStart(at int) int {
	start := bytes.LastIndexByte(e.text[:at], '\n') + 1
	if bom := "\ufeff"; start == 0 && bytes.HasPrefix(e.text, []byte(bom)) {
		return len(bom)
	}
	return start
}

func (e *editor) indentAt(at int) string {
	line := e.text[e.lineStart(at):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// commentsAbove returns where the line comments that stand directly above a place begin.
func (e *editor) commentsAbove(at int) int {
	start := e.lineStart(at)
	for start > e.lineStart(0) {
		above := e.lineStart(start - 1)
		line := bytes.TrimSpace(e.text[above:start])
		if !bytes.HasPrefix(line, []byte("#")) && !bytes.HasPrefix(line, []byte("//")) {
			break
		}
		start = above
	}
	return start
}

// wholeLines widens a range to its lines, if nothing else is on them.
func (e *editor) wholeLines(start, end int) (int, int) {
	rest, _, _ := bytes.Cut(e.text[end:], []byte("\n"))
	if len(bytes.TrimSpace(e.text[e.lineStart(start):start])) > 0 || len(bytes.TrimSpace(rest)) > 0 {
		return start, end
	}
	return e.lineStart(start), min(len(e.text), end+len(rest)+1)
}

// commaAfter returns the place after a comma that follows at, or at itself.
func (e *editor) commaAfter(at int) int {
	if rest := bytes.TrimLeft(e.text[at:], " \t"); bytes.HasPrefix(rest, []byte(",")) {
		return len(e.text) - len(rest) + 1
	}
	return at
}

func (e *editor) removeElement(start, end int) {
	start, end = e.wholeLines(start, e.commaAfter(end))
	e.replace(start, end, "")
}
