// Package shape checks a document against a JSON Schema of a kit, and reports every fault with its field,
// in plain words.
//
// The library, google/jsonschema-go, reads the schema and compares values. This package walks the schema itself,
// because the library stops at the first fault, takes exponential time on a recursive choice, and has no hook by
// which to count or stop its work. The library that reports every fault, santhosh-tekuri/jsonschema, is not used
// because its initialisation adds about 3.7 ms to each start of kit, and kit starts at each hook.
package shape

import (
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/search"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const draft = "https://json-schema.org/draft/2020-12/schema"

// Shape is a compiled JSON Schema. It is safe for concurrent use.
type Shape struct {
	root *jsonschema.Schema
	// files holds each file of the schema under a number. Every $ref is rewritten to point into it.
	files map[string]*jsonschema.Schema
	parts map[*jsonschema.Schema]*part
}

// part is a subschema. Its keywords are made on first use.
type part struct {
	*jsonschema.Schema
	file         *datafile.File
	node         *datafile.Node
	target       *jsonschema.Schema
	textPattern  pattern
	namePatterns []pattern
	keywords     func() []keyword
	// pointer leads to the part from the top of Shape.files.
	pointer string
}

// pattern is a regular expression, with the keyword under which it is written.
type pattern struct {
	*search.Pattern
	keyword, source string
}

func (p *part) fault(keyword string, d diag.Diagnostic) diag.Diagnostic {
	node, _ := p.node.Descend(keyword)
	return d.At(p.file.At(node.Line))
}

type compiler struct {
	*Shape
	kit   *tree.Tree
	diags diag.List
	// targets finds a part by "file#pointer" or "file#anchor".
	targets map[string]*part
	loaded  map[string]bool
	// values counts those of all the files so far.
	values int
}

// Compile reads a schema and the files that it refers to. The shape is nil if the diagnostics hold an error.
func Compile(kit *tree.Tree, name string, at diag.Position) (*Shape, diag.List) {
	c := &compiler{
		Shape: &Shape{files: map[string]*jsonschema.Schema{}, parts: map[*jsonschema.Schema]*part{}},
		kit:   kit, targets: map[string]*part{}, loaded: map[string]bool{},
	}
	c.load(name, at)
	if !c.diags.HasErrors() {
		c.checkLoops()
	}
	if c.diags.HasErrors() {
		return nil, c.diags.Sorted()
	}
	root := c.targets[name+"#"]
	whole := &jsonschema.Schema{Defs: c.files, Ref: root.ref()}
	if _, err := whole.Resolve(nil); err != nil {
		return nil, append(c.diags, diag.Errorf("this is not a valid JSON Schema: %v", err).In(root.file.Name))
	}
	c.root = root.Schema
	return c.Shape, c.diags.Sorted()
}

func (c *compiler) load(name string, at diag.Position) {
	if c.loaded[name] {
		return
	}
	c.loaded[name] = true
	data, err := c.kit.Read(name, limit.Manifest)
	if err != nil {
		c.diags.Add(diag.From(err)[0].At(at))
		return
	}
	file, err := datafile.Parse(c.kit.Show(name), data)
	c.diags.Add(diag.From(err)...)
	if err != nil {
		return
	}
	c.values += file.Values
	if c.values > limit.SchemaValues {
		c.diags.Add(limit.TooManyValues(file.Name, "a JSON Schema", limit.SchemaValues))
		return
	}
	root, err := decode(file.Doc.Value)
	if err != nil {
		c.diags.Add(malformed(file, file.Doc))
		return
	}
	number := strconv.Itoa(len(c.files))
	c.files[number] = root
	var parts []*part
	var add func(s *jsonschema.Schema, keys []string)
	add = func(s *jsonschema.Schema, keys []string) {
		node, _ := file.Doc.Descend(keys...)
		if s == nil {
			c.diags.Add(diag.Errorf("null is not a schema").At(file.At(node.Line)).
				WithFix("Write {} to allow any value."))
			return
		}
		p := c.newPart(s, file, node, "/$defs/"+number+pointer(keys))
		parts = append(parts, p)
		c.targets[name+"#"+pointer(keys)] = p
		if s.Anchor != "" {
			c.targets[name+"#"+s.Anchor] = p
		}
		isRoot := len(keys) == 0
		c.checkKeywords(p, isRoot)
		for _, child := range children(s) {
			add(child.schema, slices.Concat(keys, child.keys))
		}
	}
	add(root, nil)
	for _, p := range parts {
		if p.Ref != "" {
			c.link(p, name)
		}
	}
}

func (s *Shape) newPart(schema *jsonschema.Schema, file *datafile.File, node *datafile.Node, pointer string) *part {
	p := &part{Schema: schema, file: file, node: node, pointer: pointer}
	p.keywords = sync.OnceValue(func() []keyword { return keywords(schema) })
	s.parts[schema] = p
	return p
}

func (p *part) ref() string { return (&url.URL{Fragment: p.pointer}).String() }

func pointer(keys []string) (text string) {
	for _, key := range keys {
		text += "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return text
}

func decode(value any) (*jsonschema.Schema, error) {
	data, err := textcodec.JSON(value)
	schema := &jsonschema.Schema{}
	if err == nil {
		err = json.Unmarshal(data, schema)
	}
	return schema, err
}

// malformed finds the keyword that the library could not decode, by trying ever smaller pieces of the file.
func malformed(file *datafile.File, node *datafile.Node) diag.Diagnostic {
	wrap := func(value any) any { return value }
	for node.IsObject() {
		outer := wrap
		i := slices.IndexFunc(node.Children, func(child *datafile.Node) bool {
			_, err := decode(outer(map[string]any{child.Key: child.Value}))
			return err != nil
		})
		if _, err := decode(outer(map[string]any{})); i < 0 || err != nil {
			break
		}
		child := node.Children[i]
		node = child
		wrap = func(value any) any { return outer(map[string]any{child.Key: value}) }
	}
	return file.Place(diag.Errorf("JSON Schema does not take %s here", describe(node.Value)), node.Line, node.Field()).
		WithFix("Give the keyword the kind of value that JSON Schema 2020-12 has for it.")
}

// link points a $ref at its target, which must be in the kit.
func (c *compiler) link(p *part, from string) {
	ref, err := url.Parse(p.Ref)
	if err != nil || leavesKit(ref, from) {
		c.diags.Add(p.fault("$ref", diag.Errorf("the $ref %q leaves the kit", p.Ref)).
			WithFix("Copy that schema into the kit, and name it by its path from this file."))
		return
	}
	name := from
	if ref.Path != "" {
		name = path.Join(path.Dir(from), ref.Path)
		c.load(name, p.fault("$ref", diag.Diagnostic{}).Position)
	}
	if target := c.targets[name+"#"+ref.Fragment]; target != nil {
		p.target, p.Ref = target.Schema, target.ref()
	} else if c.targets[name+"#"] != nil {
		var known []string
		for key := range maps.Keys(c.targets) {
			if fragment, ok := strings.CutPrefix(key, name+"#"); ok && fragment != "" {
				known = append(known, fragment)
			}
		}
		c.diags.Add(p.fault("$ref", diag.Errorf("the $ref %q leads to no schema", p.Ref)).
			WithFix("Define it under $defs.").Suggest(ref.Fragment, known))
	}
}

// leavesKit reports whether a $ref in the kit's file from names something outside the kit.
func leavesKit(ref *url.URL, from string) bool {
	if ref.Scheme != "" || ref.Host != "" || path.IsAbs(ref.Path) {
		return true
	}
	return strings.HasPrefix(path.Join(path.Dir(from), ref.Path)+"/", "../")
}

// Fields lists the document's fields. closed means that the schema allows no others.
func (s *Shape) Fields() (names []string, closed bool) {
	closed = isFalse(s.root.AdditionalProperties) && len(s.root.PatternProperties) == 0
	return slices.Sorted(maps.Keys(s.root.Properties)), closed
}
