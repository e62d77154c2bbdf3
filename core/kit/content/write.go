package content

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text}
}

func listNode(elements []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq"}
	for _, element := range elements {
		list.Content = append(list.Content, textNode(element))
	}
	return list
}

// Set gives a field a text value.
func (d *Document) Set(key, text string) { d.set(key, textNode(text)) }

// SetList gives a field a list of texts.
func (d *Document) SetList(key string, elements []string) { d.set(key, listNode(elements)) }

// SetBool gives a field a truth value.
func (d *Document) SetBool(key string, value bool) {
	d.set(key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(value)})
}

// Nest sets a field to a mapping with copies of the given fields, if the document has any of them.
func (d *Document) Nest(key string, fields []string) {
	mapping := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	for _, name := range fields {
		if d.Has(name) {
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}, expand(d.Field(name).Value))
		}
	}
	if mapping.Content != nil {
		d.set(key, mapping)
	}
}

func (d *Document) set(key string, value *yaml.Node) {
	d.Loose = true // the header as written no longer holds
	switch f := d.Field(key); {
	case f != nil:
		f.Value = value
	case key == "name":
		d.Fields = slices.Insert(d.Fields, 0, Field{Key: key, Line: 1, Value: value})
	default:
		d.Fields = append(d.Fields, Field{Key: key, Line: 1, Value: value})
	}
}

// Delete removes a field.
func (d *Document) Delete(key string) {
	if d.Field(key) != nil {
		d.Fields = slices.DeleteFunc(d.Fields, func(f Field) bool { return f.Key == key })
		d.Loose = true
	}
}

// Bytes returns the document with strict frontmatter, which is as written if that was strict.
func (d *Document) Bytes() ([]byte, error) {
	if len(d.Fields) == 0 {
		return []byte(d.Body), nil
	}
	header := d.header
	if d.Loose {
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, f := range d.Fields {
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: f.Key}, expand(f.Value))
		}
		encoded, err := yaml.Dump(mapping, yaml.WithIndent(2), yaml.WithLineWidth(-1))
		if err != nil {
			return nil, err
		}
		header = string(encoded)
	}
	return []byte("---\n" + header + "---\n" + d.Body), nil
}

// expand copies a node without aliases, whose anchors may be gone, and without comments.
func expand(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias)
	}
	plain := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Style: node.Style, Value: node.Value}
	for _, child := range node.Content {
		plain.Content = append(plain.Content, expand(child))
	}
	return plain
}

// JSON returns a field's value as JSON, with its keys in written order.
func (f *Field) JSON() string {
	var out bytes.Buffer
	writeJSON(&out, expand(f.Value))
	return out.String()
}

// IsMap reports whether the field's value has keys of its own.
func (f *Field) IsMap() bool { return f.Value.Kind == yaml.MappingNode }

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		var value any
		if node.ShortTag() == "!!timestamp" || node.Decode(&value) != nil {
			value = node.Value
		}
		encoded, err := json.Marshal(value)
		if err != nil { // infinity has no JSON
			encoded, _ = json.Marshal(node.Value)
		}
		out.Write(encoded)
		return
	}
	brackets := "[]"
	if node.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		isMap := node.Kind == yaml.MappingNode
		if isMap && i%2 == 1 {
			out.WriteByte(':')
		} else if i > 0 {
			out.WriteByte(',')
		}
		if isMap && i%2 == 0 {
			child = textNode(child.Value)
		}
		writeJSON(out, child)
	}
	out.WriteByte(brackets[1])
}

// Replace replaces text in the body and in every value of the frontmatter.
func (d *Document) Replace(old, replacement string) {
	d.Body = strings.ReplaceAll(d.Body, old, replacement)
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, old) {
			*node, d.Loose = *textNode(strings.ReplaceAll(node.Value, old, replacement)), true
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	for _, f := range d.Fields {
		visit(f.Value)
	}
}
