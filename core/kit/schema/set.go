// Package schema applies a kit's runtime schemas to the files of a folder: it
// finds and checks them, and renders templates. It writes nothing there.
package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/internal/shape"
	"github.com/kit/kit/core/kit/manifest"
)

// Kit is what the schemas need of a kit.
type Kit struct {
	*manifest.Manifest
	Files *tree.Tree
	// Context has var, kit and the functions. Vars and About are .Vars and .Kit of a template.
	Context *hcl.EvalContext
	Vars    map[string]any
	About   any
	// IsTemplate says whether a file of the kit is rendered.
	IsTemplate func(name string) bool
}

// Set is one look at the runtime files of a kit. Only a large file is ever read twice.
type Set struct {
	Kit
	folder *paths.Resolver
	shapes map[string]*shape.Shape
	found  map[string][]*Document
	groups map[[2]string]map[string]*group
	hidden map[string]bool
	// trial means that the folder holds nothing but the kit's templates.
	trial bool
	room  room
}

// Document is a runtime file.
type Document struct {
	Schema *manifest.Schema
	Path   string
	Params map[string]string

	// seen is set once the file has added to the room, and shared once other files' checks or a generator can read it.
	seen, loaded, shared bool
	// file is nil if there are faults, of reading or of shape.
	file   *datafile.File
	faults diag.List
	value  cty.Value
}

// Open starts a look at a folder.
func Open(k Kit, folder *paths.Resolver) *Set {
	return &Set{Kit: k, folder: folder, shapes: map[string]*shape.Shape{}, found: map[string][]*Document{}, groups: map[[2]string]map[string]*group{}}
}

// Without starts another look at the same folder, in which some files do not count.
func (s *Set) Without(hidden map[string]bool) *Set {
	narrowed := Open(s.Kit, s.folder)
	narrowed.hidden = hidden
	return narrowed
}

// Lookup returns the schema of that name.
func (k Kit) Lookup(name string) (*manifest.Schema, error) {
	if schema := k.Schema(name); schema != nil {
		return schema, nil
	}
	return nil, diag.Errorf("kit %q has no schema %q", k.ID, name).WithFix("Declare it in a schema block.").Suggest(name, k.SchemaNames())
}

// Documents lists a schema's files, by path. Those with a capture that differs from the given one are left out.
func (s *Set) Documents(schema *manifest.Schema, given map[string]string) ([]*Document, error) {
	all, listed := s.found[schema.Name]
	if !listed {
		names, err := s.folder.Find(schema.Path)
		if err != nil {
			return nil, diag.Errorf("cannot look for %s: %v", schema.Path, err).WithFix("Keep these files in a readable folder inside the workspace.")
		}
		match := s.matcher(schema)
		for _, name := range names {
			if params, ok := match(name); ok && !s.hidden[name] {
				all = append(all, &Document{Schema: schema, Path: name, Params: params})
			}
		}
		s.found[schema.Name] = all
	}
	return slices.DeleteFunc(slices.Clone(all), func(d *Document) bool { return !agree(d.Params, given) }), nil
}

func agree(params, given map[string]string) bool {
	for name, value := range given {
		if own, has := params[name]; has && own != value {
			return false
		}
	}
	return true
}

// matcher gives the captures of a schema's file. A generated file is not one, nor is one that another schema names outright.
func (k Kit) matcher(schema *manifest.Schema) func(string) (map[string]string, bool) {
	var others []func(string) (map[string]string, bool)
	for _, g := range k.Generators {
		others = append(others, g.Path.Matcher())
	}
	for _, other := range k.Schemas {
		if other.Path.Captures() == nil && schema.Path.Captures() != nil {
			others = append(others, other.Path.Matcher())
		}
	}
	match := schema.Path.Matcher()
	return func(name string) (map[string]string, bool) {
		for _, other := range others {
			if _, taken := other(name); taken {
				return nil, false
			}
		}
		params, ok := match(name)
		return params, ok && !slices.ContainsFunc(schema.Exclude, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
	}
}

// compile returns a schema's shape, which is nil if it has none.
func (s *Set) compile(schema *manifest.Schema) (*shape.Shape, diag.List) {
	name := schema.JSONSchema.Path
	if name == "" || s.shapes[name] != nil {
		return s.shapes[name], nil
	}
	compiled, diags := shape.Compile(s.Files, name, schema.JSONSchema.At)
	s.shapes[name] = compiled
	return compiled, diags
}

func faultsOf(compiled *shape.Shape, file *datafile.File, unreadable error) diag.List {
	if unreadable != nil || compiled == nil {
		return diag.From(unreadable)
	}
	faults := compiled.Check(file)
	if len(faults) > 0 && file.IsMarkdown() && file.BodyLine == 1 {
		faults[0].Detail = strings.TrimSpace(faults[0].Detail + "\nThe file has no frontmatter. Its fields go at the top, as YAML between two lines of ---.")
	}
	return faults
}

// group is the documents of a schema that have the same values for some captures.
type group struct {
	documents []*Document
	loaded    bool
	faults    diag.List
	// docs and all are the values that checks see, made on first use.
	docs, all cty.Value
}

func keyOf(params map[string]string, captures []string) string {
	values := make([]string, len(captures))
	for i, name := range captures {
		values[i] = params[name]
	}
	return strings.Join(values, "/")
}

// group returns the loaded documents of a schema whose shared captures equal params.
func (s *Set) group(schema *manifest.Schema, params map[string]string) (*group, error) {
	shared := slices.DeleteFunc(schema.Path.Captures(), func(name string) bool { return params[name] == "" })
	index := [2]string{schema.Name, strings.Join(shared, "/")}
	if s.groups[index] == nil {
		documents, err := s.Documents(schema, nil)
		if err != nil {
			return nil, err
		}
		s.groups[index] = map[string]*group{}
		for _, d := range documents {
			g := ensure(s.groups[index], keyOf(d.Params, shared))
			g.documents = append(g.documents, d)
		}
	}
	g := ensure(s.groups[index], keyOf(params, shared))
	if !g.loaded {
		if err := s.load(g.documents); err != nil {
			return nil, err
		}
		for _, d := range g.documents {
			d.shared = true
			g.faults.Add(d.faults...)
		}
		g.loaded = true
	}
	return g, nil
}

func ensure(groups map[string]*group, key string) *group {
	if groups[key] == nil {
		groups[key] = &group{}
	}
	return groups[key]
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
