package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
)

// Validate finds the faults of a kit's schemas and generators. It renders all
// templates into one folder in memory, which must pass, and generates from that.
func Validate(k Kit) (diags diag.List) {
	if len(k.Schemas)+len(k.Generators) == 0 {
		return nil
	}
	s := Open(k, &paths.Resolver{FS: afero.NewMemMapFs()})
	s.trial = true
	for i := range k.Schemas {
		schema := &k.Schemas[i]
		_, faults := s.compile(schema)
		diags.Add(faults...)
		for _, check := range schema.Checks {
			_, faults := s.newRule(schema, check)
			diags.Add(faults...)
		}
		if schema.Report != nil {
			_, faults := s.newRule(schema, manifest.Check{Condition: schema.Report})
			diags.Add(faults...)
		}
	}
	for _, g := range k.Generators {
		if captures := g.Path.Captures(); len(captures) > 0 && len(k.sources(g)) == 0 {
			diags.Add(diag.Errorf("no schema has the captures of this path: %s", strings.Join(captures, ", ")).At(g.At).
				WithFix("Use the captures of the schema that the file is made from."))
		}
		for _, schema := range k.Schemas {
			if schema.Path == g.Path {
				diags.Add(diag.Errorf("this would overwrite the files of the schema %q", schema.Name).At(g.At).
					WithFix("Give it a path of its own."))
			}
		}
	}
	lacksPath := func(schema manifest.Schema) bool { return schema.Path == "" }
	if diags.HasErrors() || slices.ContainsFunc(k.Schemas, lacksPath) {
		return Unique(diags)
	}
	diags.Add(s.tryTemplates()...)
	if !diags.HasErrors() {
		for _, g := range k.Generators {
			_, _, err := s.Generate(g, nil)
			diags.Add(diag.From(err)...)
		}
	}
	return Unique(diags)
}

func (s *Set) tryTemplates() (diags diag.List) {
	example := map[string]string{}
	for _, schema := range s.Schemas {
		for name, value := range schema.Example {
			example[name] = cmp.Or(example[name], value)
		}
	}
	templates := map[string]string{}
	for i := range s.Schemas {
		schema := &s.Schemas[i]
		if schema.Template.Path == "" {
			continue
		}
		params := map[string]string{}
		for _, name := range schema.Path.Captures() {
			params[name] = cmp.Or(schema.Example[name], example[name], "example")
		}
		name, err := s.PathOf(schema, params)
		if err != nil {
			diags.Add(diag.From(err)[0].At(schema.At))
			continue
		}
		data, err := s.render(schema, params, "2026-01-31")
		if err == nil {
			templates[name] = schema.Template.Path
			err = afero.WriteFile(s.folder.FS, name, data, 0o644)
		}
		diags.Add(diag.From(err)...)
	}
	if diags.HasErrors() {
		return diags
	}
	for i := range s.Schemas {
		_, violations, err := s.CheckAll(&s.Schemas[i], nil)
		diags.Add(diag.From(err)...)
		for _, v := range violations.Only(diag.Error) {
			v.Summary = "the template breaks its schema: " + v.Summary
			v.Detail = strings.TrimSpace(v.Detail + "\nThe line is that of the rendered file, " + v.File + ".")
			v.File = s.Files.Show(templates[v.File])
			diags.Add(v)
		}
	}
	return diags
}
