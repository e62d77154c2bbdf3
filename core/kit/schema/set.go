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

// Set holds the runtime files of a kit, and reads each when it is first needed. Only a large file is ever read twice.
type Set struct {
	Kit
	folder *paths.Resolver
	shapes map[string]*shape.Shape
	found  map[string][]*Document
	groups map[[2]string]map[string]*group
	hidden map[string]bool
	// project is nil until a check runs.
	project *projectText
	// trial means that the folder holds nothing but the kit's templates.
	trial bool
	// IsCodeUnchanged is set by a gate. The function codechanged reads it.
	IsCodeUnchanged bool
	// Findings gathers the messages of the checks that are marked until_code_changes.
	Findings []string
	room     room
}

// Document is a runtime file.
type Document struct {
	Schema *manifest.Schema
	Path   string
	Params map[string]string

	// seen is set once the file counts towards the limit.
	// shared is set once other files' checks or a generator can read it.
	seen, loaded, shared bool
	// file is nil if there are faults, of reading or of shape.
	file   *datafile.File
	faults diag.List
	value  cty.Value
}

// Open returns the set of a kit's files in a folder. It reads nothing yet.
func Open(k Kit, folder *paths.Resolver) *Set {
	return &Set{
		Kit: k, folder: folder,
		shapes: map[string]*shape.Shape{}, found: map[string][]*Document{}, groups: map[[2]string]map[string]*group{},
	}
}

// Without returns a new set of the same folder, in which some files do not count.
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
	return nil, diag.Errorf("kit %q has no schema %q", k.ID, name).
		WithFix("Declare it in a schema block.").Suggest(name, k.SchemaNames())
}

// Documents lists a schema's files, by path. Those with a capture that differs from the given one are left out.
func (s *Set) Documents(schema *manifest.Schema, given map[string]string) ([]*Document, error) {
	all, listed := s.found[schema.Name]
	if !listed {
		names, err := s.folder.Find(schema.Path)
		if err != nil {
			return nil, diag.Errorf("cannot look for %s: %v", schema.Path, err).
				WithFix("Keep these files in a readable folder inside the workspace.")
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

// matcher returns a function that tells whether a file is of a schema, and gives its captures.
// A generated file is not, nor is one that another schema names by a path without captures.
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
		excludes := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
		return params, ok && !slices.ContainsFunc(schema.Exclude, excludes)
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

// faultsOf gives an error if the file cannot be checked within the limit of work.
func faultsOf(compiled *shape.Shape, file *datafile.File, unreadable error) (diag.List, error) {
	if unreadable != nil || compiled == nil {
		return diag.From(unreadable), nil
	}
	faults, err := compiled.Check(file)
	if len(faults) > 0 && file.IsMarkdown() && file.BodyLine == 1 {
		const hint = "The file has no frontmatter. Its fields go at the top, as YAML between two lines of ---."
		faults[0].Detail = strings.TrimSpace(faults[0].Detail + "\n" + hint)
	}
	return faults, err
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
