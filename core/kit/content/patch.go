package content

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Patch returns the file that the document was read from, with only the lines changed that must be: those of each
// key whose value differs, and the body if that does. Comments, quotes, line ends and the order of keys stay.
// A file that cannot be changed in that way is written anew, as by [Document.Bytes].
func (d *Document) Patch(original []byte) ([]byte, error) {
	before, err := Parse(d.File, original)
	if err != nil {
		return d.Bytes()
	}
	if d.saysTheSame(before) {
		return original, nil
	}
	if len(d.Fields) == 0 && !strings.Contains(before.header, "#") {
		return []byte(newPatcher(original).withLineEnds(d.Body)), nil
	}
	patched, err := newPatcher(original).apply(before, d)
	if err != nil {
		return nil, err
	}
	// An anchor that another key uses, or a header on one line, is among what makes a patch go wrong.
	if after, err := Parse(d.File, patched); err == nil && d.saysTheSame(after) {
		return patched, nil
	}
	return d.Bytes()
}

func (d *Document) saysTheSame(other *Document) bool {
	differs := func(f Field) bool { return !f.equals(other.Field(f.Key)) }
	return d.Body == other.Body && len(d.Fields) == len(other.Fields) && !slices.ContainsFunc(d.Fields, differs)
}

func (f *Field) equals(other *Field) bool { return other != nil && f.JSON() == other.JSON() }

// patcher changes the lines of one file.
type patcher struct {
	// mark is the byte order mark, or "". Each of lines has its end.
	mark  string
	lines []string
	end   string
}

func newPatcher(original []byte) *patcher {
	text := strings.TrimPrefix(string(original), "\ufeff")
	p := &patcher{
		mark: string(original[:len(original)-len(text)]), lines: slices.Collect(strings.Lines(text)), end: "\n",
	}
	if len(p.lines) > 0 && strings.HasSuffix(p.lines[0], "\r\n") {
		p.end = "\r\n"
	}
	return p
}

func (p *patcher) withLineEnds(text string) string { return strings.ReplaceAll(text, "\n", p.end) }

func (p *patcher) apply(before, after *Document) ([]byte, error) {
	// closing is the index of the line that ends the frontmatter.
	closing := before.BodyLine - 2
	if closing < 0 {
		p.lines, closing = slices.Insert(p.lines, 0, "---"+p.end, "---"+p.end), 1
	}
	if closing >= len(p.lines) {
		return nil, nil // The file's lines are not those that were read, as in another encoding.
	}
	if after.Body != before.Body {
		p.lines = append(p.lines[:closing+1], p.withLineEnds(after.Body))
	}
	// The lines are changed from the last to the first, so that those above keep their numbers.
	next := closing
	for _, f := range slices.Backward(after.Fields) {
		if before.Field(f.Key) == nil {
			if err := p.replace(closing, closing, f, nil); err != nil {
				return nil, err
			}
		}
	}
	for _, old := range slices.Backward(before.Fields) {
		start, end := min(old.Line-1, next), next
		next = start
		for end > start+1 && isBetweenFields(p.lines[end-1]) {
			end--
		}
		if f := after.Field(old.Key); f == nil {
			p.lines = slices.Delete(p.lines, start, end)
		} else if !f.equals(&old) {
			if err := p.replace(start, end, *f, old.Value); err != nil {
				return nil, err
			}
		}
	}
	return []byte(p.mark + strings.Join(p.lines, "")), nil
}

func isBetweenFields(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }

// replace puts a field in the place of some lines. It keeps the kind of quotes, and the comment, of an old value.
func (p *patcher) replace(start, end int, f Field, old *yaml.Node) error {
	value := expand(f.Value)
	if old != nil && old.Kind == yaml.ScalarNode && value.Kind == yaml.ScalarNode {
		value.Style, value.LineComment = old.Style, old.LineComment
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{keyNode(f.Key), value}}
	encoded, err := yaml.Dump(mapping, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	p.lines = slices.Replace(p.lines, start, end, p.withLineEnds(string(encoded)))
	return err
}
