package datafile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tally"
)

// largeJSON is the size from which YAML that is plain JSON is read as JSON, in a fraction of the memory.
const largeJSON = 256 << 10

func (p *parser) yaml() {
	if len(p.text) > largeJSON && json.Valid(p.text) {
		p.json()
		return
	}
	if !p.admits(tally.YAML(p.Body)) {
		return
	}
	var documents []*Node
	for decoder := yaml.NewDecoder(bytes.NewReader(p.text)); !p.stopped; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			p.stop(p.yamlFault(err))
			return
		}
		// A closing "---" starts a document with nothing in it.
		if len(root.Content) == 0 || root.Content[0].ShortTag() == "!!null" && root.Content[0].Value == "" {
			continue
		}
		documents = append(documents, p.fromYAML(root.Content[0], yamlPlace{depth: 1}))
		if len(documents) > 2 {
			p.stop(diag.Errorf("a third YAML document starts here").At(p.At(root.Line)).
				WithFix("Keep one document, or a header and one document."))
		}
	}
	switch len(documents) {
	case 0:
		p.empty()
	case 1:
		p.Doc = documents[0]
	default:
		p.Meta, p.Doc = documents[0], documents[1]
	}
}

func (p *parser) yamlFault(err error) diag.Diagnostic {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		fault = &yaml.LoadError{Message: err.Error()}
	}
	if strings.Contains(fault.Message, "exceeded max depth") {
		return limit.TooDeep(p.At(fault.Mark.Line))
	}
	d := diag.Errorf("this is not valid YAML: %s", fault.Message).At(p.At(fault.Mark.Line))
	if begins := fault.ContextMark.Line; begins > 0 && begins != d.Line {
		d = d.WithDetail("The part that could not be read begins on line %d.", begins)
	}
	for _, at := range []diag.Position{d.Position, p.At(fault.ContextMark.Line), p.At(d.Line - 1)} {
		if strings.Contains(at.Snippet, "\u00a0") {
			return d.WithFix("Line %d has a no-break space: put a plain space there.", at.Line)
		}
	}
	return d.WithFix("Indent with spaces, close each bracket and quote, " +
		`and put quotes around text that holds ": " or starts with a symbol.`)
}

// yamlPlace is where a YAML node is met.
type yamlPlace struct {
	// offset turns the node's line into a line of the file.
	offset, depth int
	// aliasLine is the line of the alias that led here, or zero.
	aliasLine int
	// anchored means that an alias may lead here again.
	anchored bool
}

// spendOnAlias accounts for a node that the alias on a line stands for.
func (p *parser) spendOnAlias(node *yaml.Node, line int) {
	p.aliasBudget -= len(node.Value)
	if p.aliasBudget < 0 {
		p.stop(diag.Errorf("the aliases stand for too much: the limit is twice the file's size and 1 MiB").
			At(p.At(line)).WithFix("Use fewer aliases within aliases."))
	}
}

func (p *parser) fromYAML(node *yaml.Node, at yamlPlace) *Node {
	const nodeCost = 8
	line := node.Line + at.offset
	if at.aliasLine > 0 {
		p.aliasBudget -= nodeCost
		p.spendOnAlias(node, at.aliasLine)
	}
	if at.depth > limit.Nesting && node.Kind != yaml.ScalarNode {
		p.stop(limit.TooDeep(p.At(line)))
	}
	if p.stopped {
		return &Node{}
	}
	if node.Kind == yaml.AliasNode {
		at.aliasLine = cmp.Or(at.aliasLine, line)
		return p.fromYAML(node.Alias, at)
	}
	p.count(1)
	at.depth++
	at.anchored = at.anchored || node.Anchor != ""
	if !at.anchored {
		defer clear(node.Content) // This frees the library's tree, which is many times the file's size.
	}
	switch node.Kind {
	case yaml.SequenceNode:
		elements := make([]*Node, len(node.Content))
		for i, element := range node.Content {
			elements[i] = p.fromYAML(element, at)
		}
		return newList(line, elements)
	case yaml.MappingNode:
		p.count(mappingValues - 1)
		return p.fromMapping(node, line, at)
	default:
		return &Node{Value: scalar(node), Line: line}
	}
}

func (p *parser) fromMapping(node *yaml.Node, line int, at yamlPlace) *Node {
	object := newObject(line)
	var merged []*Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], p.fromYAML(pair[1], at)
		value.Line = key.Line + at.offset
		if key.Kind == yaml.AliasNode {
			key = key.Alias
			p.spendOnAlias(key, value.Line)
		} else if at.aliasLine > 0 {
			p.spendOnAlias(key, at.aliasLine)
		}
		switch {
		case p.stopped:
			return object
		case key.Kind != yaml.ScalarNode:
			p.faults.Add(diag.Errorf("a key must be text").At(p.At(value.Line)).
				WithFix("Put quotes around a value that starts with {{ or [."))
		case key.ShortTag() != "!!merge":
			p.member(object, key.Value, value)
		case value.IsObject():
			merged = append(merged, value)
		case isListOfObjects(value):
			merged = append(merged, value.Children...)
		default:
			p.faults.Add(diag.Errorf("<< can merge only mappings").At(p.At(value.Line)).
				WithFix("Give it the alias of a mapping."))
		}
	}
	for _, source := range merged {
		for _, member := range source.Children {
			if object.Child(member.Key) == nil {
				p.member(object, member.Key, member)
			}
		}
	}
	return object
}

func isListOfObjects(node *Node) bool {
	return len(node.Children) > 0 && !slices.ContainsFunc(node.Children, func(n *Node) bool { return !n.IsObject() })
}

// scalar keeps as text what JSON has no value for, such as a date.
func scalar(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		if number, ok := decimal(node.Value); ok {
			return number
		}
		var number float64
		if err := node.Decode(&number); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return node.Value
}
