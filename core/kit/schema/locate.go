package schema

import (
	"crypto/sha256"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/manifest"
)

// locator finds the place in a file that a failed check is about, from what its expressions read.
type locator struct {
	check *manifest.Check
	file  *datafile.File
	meter *meter
	// byValue has the nodes that for_each may have drawn on, and byTitle the headings. Both are made on first use.
	byValue map[valueKey]*datafile.Node
	byTitle map[string]int
}

// find returns a line and a field. written is the check's own field attribute, if any.
func (l *locator) find(each *element, written string) (int, string) {
	keys := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	if each != nil {
		switch node := l.element(each); {
		case node == nil:
		case node.IsObject() && written == "":
			return l.descend(node, memberRead(l.check.Condition))
		case node.IsObject() || written == "":
			return l.descend(node, keys)
		}
		if title, line := l.heading(each.value); line > 0 && written == "" {
			return line, title
		}
	}
	if line := l.headingLine(written); line > 0 && l.file.Doc.Child(written) == nil {
		return line, written
	}
	for _, traversal := range reads(l.check.Condition, l.check.ForEach) {
		switch root, read := traversal.RootName(), keysOf(traversal); {
		case written != "" && root == "meta" && l.file.Doc.Child(written) == nil:
			return l.descend(l.file.Meta, keys)
		case written != "":
		case l.root(root) != nil:
			return l.descend(l.root(root), read)
		case root == "text" && len(read) > 0:
			return max(l.headingLine(read[0]), l.file.BodyLine), read[0]
		case root == "text" || root == "body" || root == "sections" || root == "headings":
			return l.file.BodyLine, "body"
		}
	}
	if written != "" {
		return l.descend(l.file.Doc, keys)
	}
	return 1, ""
}

func (l *locator) root(name string) *datafile.Node {
	switch name {
	case "doc":
		return l.file.Doc
	case "meta":
		return l.file.Meta
	}
	return nil
}

func (*locator) descend(from *datafile.Node, keys []string) (int, string) {
	node, missing := from.Descend(keys...)
	return node.Line, node.Field(missing...)
}

// element returns the node that an element of for_each stands for: by its key, or else by its value.
func (l *locator) element(each *element) *datafile.Node {
	var sources []*datafile.Node
	for _, traversal := range reads(l.check.ForEach) {
		if root := l.root(traversal.RootName()); root != nil {
			source, _ := root.Descend(keysOf(traversal)...)
			sources = append(sources, source)
		}
	}
	wanted := l.keyOfValue(each.value)
	for _, source := range sources {
		if child := source.Child(keyText(each.key)); child != nil && l.keyOf(child) == wanted {
			return child
		}
	}
	if l.byValue == nil {
		l.byValue = map[valueKey]*datafile.Node{}
		for ; len(sources) > 0 && l.meter.passed == ""; sources = sources[1:] {
			if key := l.keyOf(sources[0]); l.byValue[key] == nil {
				l.byValue[key] = sources[0]
			}
			sources = append(sources, sources[0].Children...)
		}
	}
	return l.byValue[wanted]
}

// valueKey is the same for equal values. It is a hash, since the text of each level holds all those below it.
type valueKey [sha256.Size]byte

func (l *locator) keyOf(node *datafile.Node) valueKey { return l.keyOfValue(toCty(node.Value)) }

func (l *locator) keyOfValue(value cty.Value) valueKey {
	if !l.meter.compare(value) {
		return valueKey{}
	}
	return sha256.Sum256([]byte(manifest.Key(value)))
}

// heading places an element that is a heading, or the title of one.
func (l *locator) heading(value cty.Value) (title string, line int) {
	kind := value.Type()
	if kind.IsObjectType() && !value.IsNull() && kind.HasAttribute("title") && kind.HasAttribute("line") {
		line, _ = strconv.Atoi(keyText(value.GetAttr("line")))
		return keyText(value.GetAttr("title")), line
	}
	return keyText(value), l.headingLine(keyText(value))
}

func (l *locator) headingLine(title string) int {
	if l.byTitle == nil {
		l.byTitle = map[string]int{}
		for _, h := range l.file.Headings {
			if l.byTitle[h.Title] == 0 && h.Title != "" {
				l.byTitle[h.Title] = h.Line
			}
		}
	}
	return l.byTitle[title]
}

// memberRead returns the keys of the first member of each.value that an expression reads.
func memberRead(expr hcl.Expression) []string {
	for _, traversal := range reads(expr) {
		if keys := keysOf(traversal); traversal.RootName() == "each" && len(keys) > 1 {
			return keys[1:]
		}
	}
	return nil
}

// reads lists the variables of expressions in written order.
func reads(exprs ...hcl.Expression) (list []hcl.Traversal) {
	for _, expr := range exprs {
		if expr != nil {
			list = append(list, expr.Variables()...)
		}
	}
	return list
}

// keysOf lists the steps of a traversal after its root.
func keysOf(traversal hcl.Traversal) (keys []string) {
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			keys = append(keys, step.Name)
		case hcl.TraverseIndex:
			keys = append(keys, keyText(step.Key))
		}
	}
	return keys
}

func keyText(key cty.Value) string {
	if text, err := convert.Convert(key, cty.String); err == nil && !text.IsNull() {
		return text.AsString()
	}
	return ""
}
