// Package content reads an item's Markdown: frontmatter as loosely as people
// write it, and a command's placeholders. What it writes is strict YAML.
package content

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/textfile"
)

// Document is Markdown with optional frontmatter.
type Document struct {
	File   string
	Fields []Field
	Body   string
	// BodyLine is the line on which Body starts.
	BodyLine int
	// Loose means that a strict reader would refuse or misread the frontmatter.
	Loose bool

	header string
	// originalBody is the body as it was read. It is nil if decoding the file changed any byte.
	originalBody *string
}

// Field is one key of the frontmatter.
type Field struct {
	Key   string
	Line  int
	Value *yaml.Node
	// Offset turns a line of a node in Value into a line of the file.
	Offset int
}

// Parse reads a file that the user knows by the given name.
func Parse(file string, data []byte) (*Document, error) {
	decoded, err := textfile.Decode(file, data)
	if err != nil {
		return nil, err
	}
	text := string(decoded)
	doc := &Document{File: file, Body: text, BodyLine: 1}
	opening, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if !isFence(opening) {
		return cmp.Or(parseBelowComments(file, text), doc), nil
	}
	firstLine := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	length := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			doc.header, doc.Body = rest[:length], rest[length+len(line):]
			doc.BodyLine = firstLine + strings.Count(doc.header, "\n") + 1
			doc.Loose = !strings.HasPrefix(text, "---\n") || strings.TrimSuffix(line, "\n") != "---"
			if bytes.Equal(data, decoded) {
				doc.originalBody = new(doc.Body)
			}
			return doc, doc.readHeader(firstLine)
		}
		length += len(line)
	}
	return nil, diag.Errorf("the frontmatter does not end").At(diag.Line(file, decoded, max(1, firstLine-1))).
		WithFix("Close it with a line that holds only ---.")
}

// parseBelowComments reads frontmatter that has comments above it, such as a licence or a linter's settings.
// The comments move below it. It returns nil if what follows them is no frontmatter, as a horizontal rule is none.
func parseBelowComments(file, text string) *Document {
	rest := strings.TrimLeft(text, " \t\n")
	for strings.HasPrefix(rest, "<!--") {
		_, after, _ := strings.Cut(rest, "-->")
		rest = strings.TrimLeft(after, " \t\n")
	}
	comments := text[:len(text)-len(rest)]
	if opening, _, _ := strings.Cut(rest, "\n"); !isFence(opening) {
		return nil
	}
	// Blank lines stand in for the comments, so that each key keeps its line.
	doc, err := Parse(file, []byte(strings.Repeat("\n", strings.Count(comments, "\n"))+rest))
	isKnown := func(f Field) bool { return slices.Contains(strings.Fields(knownKeys), f.Key) }
	if err != nil || !slices.ContainsFunc(doc.Fields, isKnown) {
		return nil
	}
	doc.Body, doc.Loose = strings.TrimSpace(comments)+"\n"+doc.Body, true
	return doc
}

// Untouched reports whether [Document.Bytes] would return just what was parsed.
func (d *Document) Untouched() bool {
	return !d.Loose && d.originalBody != nil && *d.originalBody == d.Body
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// FirstLine returns the first words of the body, without the marks of a heading, a quote or a list.
func (d *Document) FirstLine() string {
	for line := range strings.Lines(d.Body) {
		if words := strings.Trim(line, "#>*- \t\n"); words != "" {
			return words
		}
	}
	return ""
}

// Field returns the field of that name, or nil.
func (d *Document) Field(key string) *Field {
	if i := slices.IndexFunc(d.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		return &d.Fields[i]
	}
	return nil
}

// At returns the position of a field, or of the file's start if it has none of that name.
func (d *Document) At(key string) diag.Position {
	if f := d.Field(key); f != nil {
		return diag.Position{File: d.File, Line: f.Line}
	}
	return diag.Position{File: d.File, Line: 1}
}

// Has reports whether a field is there and is not null.
func (d *Document) Has(key string) bool {
	f := d.Field(key)
	return f != nil && f.Value.ShortTag() != "!!null"
}

// String returns a field's text as it is written, so 1.10 stays "1.10". It is "" for anything but a scalar.
func (d *Document) String(key string) string {
	if !d.Has(key) {
		return ""
	}
	return strings.TrimSpace(d.Field(key).Value.Value)
}

// Bool reports whether a field says true.
func (d *Document) Bool(key string) bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(d.String(key)))
}

// List returns a field that is a list, or a string split at any of the
// separators that stand outside brackets: "Read, Bash(git add, git log)".
func (d *Document) List(key, separators string) []string {
	if !d.Has(key) {
		return nil
	}
	node := d.Field(key).Value
	if node.Kind != yaml.SequenceNode {
		return Split(node.Value, separators)
	}
	var list []string
	for _, element := range node.Content {
		if text := strings.TrimSpace(element.Value); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// Split cuts text at the separators outside brackets, and trims spaces and quotes from the pieces.
func Split(text, separators string) []string {
	var list []string
	depth, start := 0, 0
	add := func(end int) {
		if piece := strings.Trim(text[start:end], " \t\n\"'"); piece != "" {
			list = append(list, piece)
		}
		start = end + 1
	}
	for i, c := range text {
		switch {
		case c == '(' || c == '{' || c == '[':
			depth++
		case c == ')' || c == '}' || c == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.ContainsRune(separators, c):
			add(i)
		}
	}
	add(len(text))
	return list
}
