package schema

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
)

// checkReferences reports each name that a check reads and nothing provides, even where try() would hide it.
func (r *rule) checkReferences(schema *manifest.Schema) (diags diag.List) {
	members := map[string][]string{
		"docs": r.set.SchemaNames(), "all": r.set.SchemaNames(), "params": schema.Path.Captures(),
	}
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
		if i == 1 && r.ForEach != nil { // Every expression after for_each itself may read each.
			roots = append(roots, "each")
			members["each"] = []string{"key", "value"}
		}
		for _, traversal := range reads(expr) {
			root, keys, at := traversal.RootName(), keysOf(traversal), diag.Range(traversal.SourceRange())
			known, closed := members[root]
			switch others := root == "docs" || root == "all"; {
			case root == "each" && !slices.Contains(roots, root):
				diags.Add(diag.Errorf("each has no value here").At(at).
					WithFix("Give the check a for_each that does not read each."))
			case !slices.Contains(roots, root):
				diags.Add(diag.Errorf("a check cannot read %q", root).At(at).Suggest(root, roots))
			case others && len(keys) == 0:
				diags.Add(diag.Errorf("%s needs a schema's name", root).At(at).
					WithFix("Write %s.%s.", root, schema.Name))
			case closed && len(keys) > 0 && !slices.Contains(known, keys[0]):
				diags.Add(diag.Errorf("there is no %s.%s", root, keys[0]).At(at).
					WithFix("Declare it first.").Suggest(keys[0], known))
			case others && !slices.Contains(r.reads, otherFiles{root: root, schema: keys[0]}):
				r.reads = append(r.reads, otherFiles{root: root, schema: keys[0]})
			}
		}
		diags.Add(checkCalls(expr)...)
	}
	return diags
}

// allFunctions has the names and parameters of what a check may call.
var allFunctions = sync.OnceValue(func() map[string]function.Function {
	all := new(Set).functions()
	maps.Copy(all, manifest.Functions())
	return all
})

func checkCalls(expr hcl.Expression) (diags diag.List) {
	syntax, ok := expr.(hclsyntax.Expression)
	if !ok {
		return nil
	}
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok {
			return nil
		}
		at := diag.Range(call.NameRange)
		if f, known := allFunctions()[call.Name]; !known {
			diags.Add(diag.Errorf("there is no function %q", call.Name).At(at).
				WithFix("See docs/runtime-schemas.md for the functions.").
				Suggest(call.Name, sortedKeys(allFunctions())))
		} else if wanted := len(f.Params()); f.VarParam() == nil && !call.ExpandFinal && len(call.Args) != wanted {
			diags.Add(diag.Errorf("%s is given %d arguments, and takes %d", call.Name, len(call.Args), wanted).At(at).
				WithFix("Correct the call."))
		}
		return nil
	})
	return diags
}
