package schema

import (
	"cmp"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/datafile"
)

// lackingSections reports each required section that is not there, or is empty.
func (s *Set) lackingSections(d *Document) (violations diag.List) {
	for _, title := range d.Schema.RequiredSections {
		fault := diag.Errorf("this section is missing").WithFix("Add it, under the heading ## %s.", title)
		line := d.file.BodyLine
		written := false
		for _, h := range d.file.Headings {
			if h.Title == title {
				fault = diag.Errorf("this section is empty").WithFix("Write it.")
				line = h.Line
				written = written || strings.TrimSpace(h.Text) != ""
			}
		}
		if !written {
			violations.Add(d.file.Place(s.citing(fault, d, "required_sections"), line, title))
		}
	}
	return violations
}

// placeholders warns of each value, and each line of Markdown, that still holds the schema's placeholder.
func (s *Set) placeholders(d *Document, violations *limit.Faults) {
	mark := d.Schema.Placeholder
	if mark == "" {
		return
	}
	report := func(line int, field string) {
		fault := diag.Warnf("a %s placeholder is left", mark).WithFix("Write the real text in its place.")
		violations.Add(d.file.Place(s.citing(fault, d, "placeholder"), line, field))
	}
	var walk func(node *datafile.Node)
	walk = func(node *datafile.Node) {
		if text, _ := node.Value.(string); strings.Contains(text, mark) && !violations.IsFull(diag.Warning) {
			report(node.Line, node.Field())
		}
		for _, child := range node.Children {
			walk(child)
		}
	}
	walk(d.file.Meta)
	walk(d.file.Doc)
	if !d.file.IsMarkdown() || !strings.Contains(d.file.Body, mark) {
		return
	}
	number := d.file.BodyLine
	section := ""
	ahead := d.file.Headings
	for line := range strings.Lines(d.file.Body) {
		if len(ahead) > 0 && ahead[0].Line <= number {
			section, ahead = ahead[0].Title, ahead[1:]
		}
		if strings.Contains(line, mark) && !violations.IsFull(diag.Warning) {
			report(number, cmp.Or(section, "body"))
		}
		number++
	}
}

// citing names the rule of a document's schema that a fault breaks.
func (s *Set) citing(fault diag.Diagnostic, d *Document, rule string) diag.Diagnostic {
	return fault.WithDetail("The rule is %q of %s.%s.", rule, s.ID, d.Schema.Name)
}
