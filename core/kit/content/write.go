package content

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/plugins/sdk/markdown"
)

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text}
}

func keyNode(key string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}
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
			mapping.Content = append(mapping.Content, keyNode(name), expand(d.Field(name).Value))
		}
	}
	if mapping.Content != nil {
		d.set(key, mapping)
	}
}

func (d *Document) set(key string, value *yaml.Node) {
	d.Loose = true // Bytes must now write the frontmatter anew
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

// Bytes returns the document with frontmatter that is valid YAML. Frontmatter that was valid and has not been
// changed stays as its author wrote it.
func (d *Document) Bytes() ([]byte, error) {
	if len(d.Fields) == 0 {
		return []byte(d.Body), nil
	}
	header := d.header
	if d.Loose {
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, f := range d.Fields {
			mapping.Content = append(mapping.Content, keyNode(f.Key), expand(f.Value))
		}
		encoded, err := yaml.Dump(mapping, yaml.WithIndent(2), yaml.WithLineWidth(-1))
		if err != nil {
			return nil, err
		}
		header = string(encoded)
	}
	return markdown.WithFrontmatter(header, d.Body), nil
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
	switch node.Kind {
	case yaml.ScalarNode:
		out.Write(scalarJSON(node))
	case yaml.MappingNode:
		out.WriteByte('{')
		for i := 0; i < len(node.Content); i += 2 {
			if i > 0 {
				out.WriteByte(',')
			}
			out.Write(scalarJSON(textNode(node.Content[i].Value)))
			out.WriteByte(':')
			writeJSON(out, node.Content[i+1])
		}
		out.WriteByte('}')
	default:
		out.WriteByte('[')
		for i, element := range node.Content {
			if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, element)
		}
		out.WriteByte(']')
	}
}

// scalarJSON spells a value as the digests of stored consent cover it.
func scalarJSON(node *yaml.Node) []byte {
	var value any
	if err := node.Decode(&value); err != nil || node.ShortTag() == "!!timestamp" {
		value = node.Value
	}
	encoded, err := digest.JSON(value)
	if err != nil { // JSON has no infinity
		encoded, _ = digest.JSON(node.Value)
	}
	return encoded
}

// Replace replaces text in the body and in every value of the frontmatter.
func (d *Document) Replace(old, replacement string) {
	d.Respell(func(text string) string { return strings.ReplaceAll(text, old, replacement) })
}

// Respell passes the body, and every value of the frontmatter, through a function.
func (d *Document) Respell(respell func(string) string) {
	d.Body = respell(d.Body)
	for _, f := range d.Fields {
		d.respellValue(f.Value, respell)
	}
}

// RespellField is [Document.Respell] for the values under one key.
func (d *Document) RespellField(key string, respell func(string) string) {
	if f := d.Field(key); f != nil {
		d.respellValue(f.Value, respell)
	}
}

// RespellInField is [Document.RespellField] for a key within the mapping under another.
func (d *Document) RespellInField(outer, key string, respell func(string) string) {
	if f := d.Field(outer); f != nil && f.IsMap() {
		for pair := range slices.Chunk(f.Value.Content, 2) {
			if pair[0].Value == key {
				d.respellValue(pair[1], respell)
			}
		}
	}
}

func (d *Document) respellValue(node *yaml.Node, respell func(string) string) {
	for _, child := range node.Content {
		d.respellValue(child, respell)
	}
	if node.Kind != yaml.ScalarNode {
		return
	}
	if text := respell(node.Value); text != node.Value {
		*node = *textNode(text)
		d.Loose = true
	}
}

// Hoist puts the keys of a mapping in the place of that mapping, at the top of the frontmatter.
func (d *Document) Hoist(key string) {
	f := d.Field(key)
	if f == nil || !f.IsMap() {
		return
	}
	mapping := expand(f.Value)
	d.Delete(key)
	for pair := range slices.Chunk(mapping.Content, 2) {
		d.set(pair[0].Value, pair[1])
	}
}

// Rename gives a field another key.
func (d *Document) Rename(old, key string) {
	if f := d.Field(old); f != nil && old != key {
		value := f.Value
		d.Delete(old)
		d.set(key, value)
	}
}

// HasKey reports whether the field is a mapping with that key.
func (f *Field) HasKey(key string) bool {
	for i := 0; f.IsMap() && i < len(f.Value.Content); i += 2 {
		if f.Value.Content[i].Value == key {
			return true
		}
	}
	return false
}
