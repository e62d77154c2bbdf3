package schema

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/manifest"
)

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
		lacks := func(name string) bool { return !slices.Contains(schema.Path.Captures(), name) }
		if !slices.ContainsFunc(g.Path.Captures(), lacks) {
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
				seen[key] = true
				list = append(list, params)
			}
		}
	}
	return list, nil
}

// Generate renders a generator's files. If a document that it would see is malformed, it gives those faults instead.
func (s *Set) Generate(
	g manifest.Generator, given map[string]string,
) (outputs []Output, malformed diag.List, err error) {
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
		}{Vars: s.Vars, Params: anyMap(params), Kit: s.About, Docs: docs})
		if err != nil {
			return nil, nil, err
		}
		if len(bytes.TrimSpace(data)) > 0 {
			outputs = append(outputs, Output{Path: string(g.Path.Bind(params)), Data: data})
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
