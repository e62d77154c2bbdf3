package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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
	}
	for _, g := range k.Generators {
		if captures := g.Path.Captures(); len(captures) > 0 && len(k.sources(g)) == 0 {
			diags.Add(diag.Errorf("no schema has the captures of this path: %s", strings.Join(captures, ", ")).At(g.At).
				WithFix("Use the captures of the schema that the file is made from."))
		}
		for _, schema := range k.Schemas {
			if schema.Path == g.Path {
				diags.Add(diag.Errorf("this would overwrite the files of the schema %q", schema.Name).At(g.At).WithFix("Give it a path of its own."))
			}
		}
	}
	if diags.HasErrors() || slices.ContainsFunc(k.Schemas, func(schema manifest.Schema) bool { return schema.Path == "" }) {
		return Unique(diags)
	}
	if diags.Add(s.tryTemplates()...); !diags.HasErrors() {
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
			templates[name], err = schema.Template.Path, afero.WriteFile(s.folder.FS, name, data, 0o644)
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

// checkReferences reports each name that a check reads and nothing provides, even where try() would hide it.
func (r *rule) checkReferences(schema *manifest.Schema) (diags diag.List) {
	members := map[string][]string{"docs": r.set.SchemaNames(), "all": r.set.SchemaNames(), "params": schema.Path.Captures()}
	for name, value := range r.set.Context.Variables {
		members[name] = sortedKeys(value.Type().AttributeTypes())
	}
	roots := slices.Concat(strings.Fields(fileNames), []string{"docs", "all"}, sortedKeys(r.set.Context.Variables))
	if compiled := r.set.shapes[schema.JSONSchema.Path]; compiled != nil {
		if fields, closed := compiled.Fields(); closed {
			members["doc"] = fields
		}
	}
	for i, expr := range []hcl.Expression{r.ForEach, r.Condition, r.Message, r.Fix, r.Field} {
		if i == 1 && r.ForEach != nil {
			roots, members["each"] = append(roots, "each"), []string{"key", "value"}
		}
		for _, traversal := range reads(expr) {
			root, keys, at := traversal.RootName(), keysOf(traversal), diag.Range(traversal.SourceRange())
			known, closed := members[root]
			switch others := root == "docs" || root == "all"; {
			case root == "each" && !slices.Contains(roots, root):
				diags.Add(diag.Errorf("each has no value here").At(at).WithFix("Give the check a for_each that does not read each."))
			case !slices.Contains(roots, root):
				diags.Add(diag.Errorf("a check cannot read %q", root).At(at).Suggest(root, roots))
			case others && len(keys) == 0:
				diags.Add(diag.Errorf("%s needs a schema's name", root).At(at).WithFix("Write %s.%s.", root, schema.Name))
			case closed && len(keys) > 0 && !slices.Contains(known, keys[0]):
				diags.Add(diag.Errorf("there is no %s.%s", root, keys[0]).At(at).WithFix("Declare it first.").Suggest(keys[0], known))
			case others && !slices.Contains(r.reads, [2]string{root, keys[0]}):
				r.reads = append(r.reads, [2]string{root, keys[0]})
			}
		}
		diags.Add(checkCalls(expr)...)
	}
	return diags
}

func checkCalls(expr hcl.Expression) (diags diag.List) {
	syntax, ok := expr.(hclsyntax.Expression)
	if !ok {
		return nil
	}
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok || call.Name == existsFunction {
			return nil
		}
		at := diag.Range(call.NameRange)
		if f, known := manifest.Functions()[call.Name]; !known {
			diags.Add(diag.Errorf("there is no function %q", call.Name).At(at).WithFix("See docs/runtime-schemas.md for the functions.").
				Suggest(call.Name, append(sortedKeys(manifest.Functions()), existsFunction)))
		} else if wanted := len(f.Params()); f.VarParam() == nil && !call.ExpandFinal && len(call.Args) != wanted {
			diags.Add(diag.Errorf("%s is given %d arguments, and takes %d", call.Name, len(call.Args), wanted).At(at).WithFix("Correct the call."))
		}
		return nil
	})
	return diags
}
