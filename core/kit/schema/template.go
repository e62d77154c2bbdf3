package schema

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
)

// PathOf returns the path of the schema's file that has the given captures.
func (k Kit) PathOf(schema *manifest.Schema, params map[string]string) (string, error) {
	for _, capture := range schema.Path.Captures() {
		value, set := params[capture]
		if !set {
			return "", diag.Errorf("%s.%s needs a value for {%s} in %s", k.ID, schema.Name, capture, schema.Path).WithFix("Add --set %s=VALUE.", capture)
		}
		if paths.Confined(value) != nil || strings.Contains(value, "/") || value[0] == '.' {
			return "", diag.Errorf("%q cannot stand for {%s} in a path", value, capture).WithFix("Give a plain name, with no slash and no dot in front.")
		}
	}
	name := string(schema.Path.Bind(params))
	if err := paths.Check(name); err != nil {
		return "", diag.Errorf("the path %q is not allowed: %v", name, err).WithFix("Choose another name.")
	}
	if found, ok := k.matcher(schema)(name); !ok || !agree(found, params) {
		return "", diag.Errorf("%s would not be read as this file of %s.%s", name, k.ID, schema.Name).
			WithDetail("The kit keeps that name for something else, or its parts can be told apart in more than one way.").WithFix("Choose another name.")
	}
	return name, nil
}

// Scaffold renders a schema's template, and refuses a result of the wrong shape.
func (s *Set) Scaffold(schema *manifest.Schema, params map[string]string, today string) ([]byte, error) {
	compiled, diags := s.compile(schema)
	if diags.HasErrors() {
		return nil, diags
	}
	data, err := s.render(schema, params, today)
	if err != nil {
		return nil, err
	}
	file, err := datafile.Parse(string(schema.Path.Bind(params)), data)
	faults := faultsOf(compiled, file, err)
	for i := range faults {
		faults[i].Fix = "Nothing was written. Change the value that you gave with --set."
	}
	return data, faults.Err()
}

func (s *Set) render(schema *manifest.Schema, given map[string]string, today string) ([]byte, error) {
	params := map[string]string{}
	maps.Copy(params, schema.Defaults)
	for name, value := range given {
		if _, declared := params[name]; declared || slices.Contains(schema.Path.Captures(), name) {
			params[name] = value
		}
	}
	return s.execute(schema.Template, struct {
		Vars, Params map[string]any
		Kit          any
		Today        string
	}{s.Vars, anyMap(params), s.About, today})
}

func (k Kit) execute(template manifest.Reference, data any) ([]byte, error) {
	source, err := k.Files.Read(template.Path, limit.Item)
	if err != nil {
		return nil, diag.From(err)[0].At(template.At)
	}
	// The same on every checkout, whatever git did to the template's line ends.
	if source, err = textfile.Decode(k.Files.Show(template.Path), source); err != nil || !k.IsTemplate(template.Path) {
		return source, err
	}
	text, err := render.Text(k.Files.Show(template.Path), source, data)
	if fault, ok := errors.AsType[diag.Diagnostic](err); ok && strings.Contains(fault.Summary, "no entry for key") && !strings.Contains(fault.Summary, ".Vars") {
		return nil, fault.WithFix("Correct the name. Declare a parameter that the path lacks under defaults, and read an optional field with get.")
	}
	return text, err
}

// anyMap gives a map the type that the template functions take.
func anyMap(texts map[string]string) map[string]any {
	values := make(map[string]any, len(texts))
	for name, text := range texts {
		values[name] = text
	}
	return values
}

// Output is a generated file.
type Output struct {
	Path string
	Data []byte
}

// templateDocument is a document as a generator's template sees it.
type templateDocument struct {
	Path         string
	Params, Text map[string]any
	Doc, Meta    any
	Body         string
	Sections     []string
	Headings     []datafile.Heading
}

// sources lists the schemas that have all of a generator's captures.
func (k Kit) sources(g manifest.Generator) (schemas []*manifest.Schema) {
	for i, schema := range k.Schemas {
		if !slices.ContainsFunc(g.Path.Captures(), func(name string) bool { return !slices.Contains(schema.Path.Captures(), name) }) {
			schemas = append(schemas, &k.Schemas[i])
		}
	}
	return schemas
}

// instances lists the sets of captures for which a generator makes a file.
func (s *Set) instances(g manifest.Generator, given map[string]string) (list []map[string]string, err error) {
	captures := g.Path.Captures()
	if captures == nil {
		return []map[string]string{nil}, nil
	}
	seen := map[string]bool{}
	for _, schema := range s.sources(g) {
		documents, err := s.Documents(schema, given)
		if err != nil {
			return nil, err
		}
		for _, d := range documents {
			if key := keyOf(d.Params, captures); !seen[key] {
				params := maps.Clone(d.Params)
				maps.DeleteFunc(params, func(name, _ string) bool { return !slices.Contains(captures, name) })
				seen[key], list = true, append(list, params)
			}
		}
	}
	return list, nil
}

// Generate renders a generator's files. If a document that it would see is malformed, it gives those faults instead.
func (s *Set) Generate(g manifest.Generator, given map[string]string) (outputs []Output, malformed diag.List, err error) {
	if s.Files.File(g.Template.Path) == nil {
		_, err := s.execute(g.Template, nil)
		return nil, nil, err
	}
	instances, err := s.instances(g, given)
	if err != nil {
		return nil, nil, err
	}
	views := map[*group][]*templateDocument{}
	for _, params := range instances {
		docs := map[string][]*templateDocument{}
		for i, schema := range s.Schemas {
			group, err := s.group(&s.Schemas[i], params)
			if err != nil {
				return nil, nil, err
			}
			if _, seen := views[group]; !seen {
				malformed.Add(group.faults...)
				views[group] = group.forTemplate()
			}
			docs[schema.Name] = views[group]
		}
		if malformed != nil {
			continue
		}
		data, err := s.execute(g.Template, struct {
			Vars, Params map[string]any
			Kit          any
			Docs         map[string][]*templateDocument
		}{s.Vars, anyMap(params), s.About, docs})
		if err != nil {
			return nil, nil, err
		}
		if len(bytes.TrimSpace(data)) > 0 {
			outputs = append(outputs, Output{string(g.Path.Bind(params)), data})
		}
	}
	if malformed != nil {
		return nil, malformed, nil
	}
	return outputs, nil, nil
}

func (g *group) forTemplate() (list []*templateDocument) {
	for _, d := range g.documents {
		if d.file == nil {
			continue
		}
		view := &templateDocument{
			Path: d.Path, Params: anyMap(d.Params), Doc: d.file.Doc.Value, Meta: d.file.Meta.Value,
			Body: d.file.Body, Text: textByTitle(d.file), Headings: d.file.Headings,
		}
		for _, h := range d.file.Headings {
			view.Sections = append(view.Sections, h.Title)
		}
		list = append(list, view)
	}
	return list
}
