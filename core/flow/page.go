package flow

import (
	"fmt"
	"strings"

	"github.com/kit/kit/plugins/sdk/wording"
)

// page gathers lines of text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) indented(prefix, text string) {
	for line := range strings.Lines(text) {
		p.line("%s", strings.TrimRight(prefix+line, " \r\n"))
	}
}

func (p *page) list(title string, entries []string) { p.styledList(title, entries, escapeLine) }

func (p *page) styledList(title string, entries []string, style func(string) string) {
	if len(entries) > 0 {
		p.line("\n%s:\n", title)
	}
	for _, entry := range entries {
		p.line("- %s", style(entry))
	}
}

// escapeLine keeps an agent's text on one line, and from opening a comment or a tag that would hide what follows.
func escapeLine(text string) string { return strings.ReplaceAll(oneLine(text), "<", "&lt;") }

// codeSpan sets text as a Markdown code span on one line.
func codeSpan(text string) string {
	fence := fenceFor(text, "`")
	text = oneLine(text)
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CodeSpans lists the first few of some texts as code.
func CodeSpans(texts []string, most int) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = codeSpan(text)
	}
	return wording.Some(spans, most)
}

// fenceFor lengthens a row of backticks until a text has none such.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func oneLine(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ").Replace(strings.TrimSpace(text))
}
