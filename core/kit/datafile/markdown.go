package datafile

import (
	"iter"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// Heading is a Markdown heading. Text runs to the next heading of its level or a higher one.
type Heading struct {
	Title       string
	Level, Line int
	Text        string
}

func (p *parser) markdown() {
	doc, err := content.Parse(p.Name, p.text)
	for _, fault := range diag.From(err) {
		p.faults.Add(fault.At(p.At(fault.Line)))
	}
	if err != nil {
		return
	}
	for _, field := range doc.Fields {
		value := p.fromYAML(field.Value, yamlPlace{offset: field.Offset, depth: 2})
		value.Line = field.Line
		for _, element := range value.Children { // a list that was read loosely has no lines of its own
			if field.Value.Line == 0 {
				element.Line = field.Line
			}
		}
		p.member(p.Doc, field.Key, value)
	}
	p.Body, p.BodyLine = doc.Body, doc.BodyLine
	p.findHeadings()
	p.count(headingValues * len(p.Headings))
}

// Line is a line of a body, without its end.
type Line struct {
	Text   string
	Number int
	// start and end are its offsets in the body.
	start, end int
}

// Prose yields the lines of the body that are outside fenced code and comment blocks.
func (f *File) Prose() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var scanner markdown.Scanner
		line := Line{Number: f.BodyLine - 1}
		for text := range strings.Lines(f.Body) {
			line = Line{
				Text: strings.TrimSuffix(text, "\n"), Number: line.Number + 1,
				start: line.end, end: line.end + len(text),
			}
			kind := scanner.Read(text)
			if !kind.Fenced() && kind != markdown.Comment && !yield(line) {
				return
			}
		}
	}
}

func (f *File) findHeadings() {
	type open struct{ index, textStart int }
	var stack []open
	closeFrom := func(level, end int) {
		for ; len(stack) > 0 && f.Headings[stack[len(stack)-1].index].Level >= level; stack = stack[:len(stack)-1] {
			last := stack[len(stack)-1]
			f.Headings[last.index].Text = strings.TrimSpace(f.Body[last.textStart:end])
		}
	}
	var previous Line
	for line := range f.Prose() {
		if headingValues*len(f.Headings) > limit.Values {
			return // the file is refused
		}
		first := line
		title, level := markdown.Heading(line.Text)
		if level == 0 && previous.end == line.start {
			first = previous
			title, level = underlinedHeading(previous.Text, line.Text)
		}
		previous = line
		if level > 0 {
			closeFrom(level, first.start)
			stack = append(stack, open{index: len(f.Headings), textStart: line.end})
			f.Headings = append(f.Headings, Heading{Title: title, Level: level, Line: first.Number})
			previous = Line{}
		}
	}
	closeFrom(1, len(f.Body))
}

func underlinedHeading(text, underline string) (title string, level int) {
	title, underline = strings.TrimSpace(text), strings.TrimRight(underline, " \t")
	// Under a list item, a quote or a table row, dashes are a rule.
	marker, _, _ := strings.Cut(title, " ")
	isListMarker := strings.Trim(marker, "-*+0123456789.)") == ""
	if len(underline) < 2 || isListMarker || strings.ContainsAny(text[:1], " \t>|<") {
		return "", 0
	}
	for i, mark := range []string{"=", "-"} {
		if strings.Trim(underline, mark) == "" {
			return title, i + 1
		}
	}
	return "", 0
}
