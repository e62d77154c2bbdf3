package schema

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/manifest"
	"github.com/kit/kit/core/paths"
)

const existsFunction = "fileexists"

// Check reports every violation of documents that are of one schema, with the faults of any
// malformed file that their checks read. A check that is marked final gives a warning.
func (s *Set) Check(documents []*Document) (diag.List, error) {
	if err := s.load(documents); err != nil || len(documents) == 0 {
		return nil, err
	}
	var rules []*rule
	for _, check := range documents[0].Schema.Checks {
		r, faults := s.newRule(documents[0].Schema, check)
		if faults.HasErrors() {
			return nil, s.Files.Quote(faults)
		}
		rules = append(rules, r)
	}
	base := s.Context.NewChild()
	base.Functions = map[string]function.Function{existsFunction: s.existsFunc()}
	var violations diag.List
	reported := map[*group]bool{}
	for _, d := range documents {
		if violations.Add(d.faults...); d.file == nil {
			continue
		}
		violations.Add(s.lackingSections(d)...)
		violations.Add(s.placeholders(d)...)
		if rules == nil {
			continue
		}
		own := base.NewChild()
		own.Variables = d.cty().AsValueMap()
		for _, r := range rules {
			ctx, malformed, err := r.context(own, d)
			if err != nil {
				return nil, err
			}
			for _, g := range malformed {
				if !reported[g] {
					reported[g] = true
					violations.Add(g.faults...)
				}
			}
			if ctx != nil {
				violations.Add(r.apply(ctx)...)
			}
		}
	}
	return Unique(violations), nil
}

// CheckAll checks the documents that [Set.Documents] lists.
func (s *Set) CheckAll(schema *manifest.Schema, given map[string]string) ([]*Document, diag.List, error) {
	documents, err := s.Documents(schema, given)
	if err != nil {
		return nil, nil, err
	}
	violations, err := s.Check(documents)
	return documents, violations, err
}

// Unique sorts violations, and keeps one of each. Several schemas may report the same malformed file.
func Unique(violations diag.List) (unique diag.List) {
	seen := make(map[diag.Diagnostic]bool, len(violations))
	for _, v := range violations {
		if !seen[v] {
			seen[v], unique = true, append(unique, v)
		}
	}
	return unique.Sorted()
}

func (s *Set) existsFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "path", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if s.trial {
				return cty.UnknownVal(cty.Bool), nil
			}
			name := path.Clean(args[0].AsString())
			var place paths.Place
			if paths.Confined(name) == nil {
				place, _ = s.folder.Resolve(name) // what cannot be reached is not in the workspace
			}
			return cty.BoolVal(place.Info != nil), nil
		},
	})
}

// rule is a check, ready to be applied to one document after another.
type rule struct {
	manifest.Check
	set *Set
	// reads lists the other files that it reads, each as "docs" or "all" and a schema's name.
	reads                            [][2]string
	forEach, condition, message, fix hcl.Expression

	current *Document
	locator locator
}

func (s *Set) newRule(schema *manifest.Schema, check manifest.Check) (*rule, diag.List) {
	r := &rule{Check: check, set: s}
	if faults := r.checkReferences(schema); faults.HasErrors() {
		return nil, faults
	}
	hoisted := func(expr hcl.Expression) hcl.Expression {
		if syntax, ok := expr.(hclsyntax.Expression); ok {
			return r.hoist(syntax, []string{"each"})
		}
		return expr
	}
	r.forEach, r.condition, r.message, r.fix = hoisted(check.ForEach), hoisted(check.Condition), hoisted(check.Message), hoisted(check.Fix)
	return r, nil
}

// context turns the rule to a document. The context is nil if the rule has to wait for other files.
func (r *rule) context(own *hcl.EvalContext, d *Document) (ctx *hcl.EvalContext, malformed []*group, err error) {
	r.current, r.locator = d, locator{check: &r.Check, file: d.file}
	if r.reads == nil {
		return own, nil, nil
	}
	others, wait := map[string]map[string]cty.Value{"docs": {}, "all": {}}, false
	for _, read := range r.reads {
		root, schema, params := read[0], r.set.Schema(read[1]), d.Params
		if root == "all" {
			params = nil
		}
		g, err := r.set.group(schema, params)
		switch {
		case err != nil:
			return nil, nil, err
		case g.faults != nil:
			malformed, wait = append(malformed, g), true
		case r.set.trial && schema.Template.Path == "":
			wait = true
		default:
			others[root][schema.Name] = g.value(root)
		}
	}
	if wait {
		return nil, malformed, nil
	}
	ctx = own.NewChild()
	ctx.Variables = map[string]cty.Value{"docs": cty.ObjectVal(others["docs"]), "all": cty.ObjectVal(others["all"])}
	return ctx, nil, nil
}

func (r *rule) apply(ctx *hcl.EvalContext) (violations diag.List) {
	if r.forEach == nil {
		return r.judge(ctx, nil)
	}
	collection, diags := r.forEach.Value(ctx)
	switch {
	case diags.HasErrors():
		return r.violation(ctx, nil, r.failure(diags[0].Detail))
	case !collection.IsWhollyKnown() || collection.IsNull():
		return nil
	case !collection.CanIterateElements():
		return r.violation(ctx, nil, r.failure("Its for_each is not a list or a map."))
	}
	inner := ctx.NewChild()
	inner.Variables = map[string]cty.Value{}
	for key, value := range collection.Elements() {
		inner.Variables["each"] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
		violations.Add(r.judge(inner, &element{key, value})...)
	}
	return violations
}

// element is one turn of a for_each.
type element struct{ key, value cty.Value }

func (r *rule) judge(ctx *hcl.EvalContext, each *element) diag.List {
	result, diags := r.condition.Value(ctx)
	if diags.HasErrors() {
		return r.violation(ctx, each, r.failure(diags[0].Detail))
	}
	holds, err := convert.Convert(result, cty.Bool)
	switch {
	case err != nil || holds.IsNull():
		return r.violation(ctx, each, r.failure("Its condition is neither true nor false."))
	case !holds.IsKnown() || holds.True():
		return nil
	}
	fault := diag.Errorf("%s", textOf(r.message, ctx, "breaks a rule of the schema")).WithFix("%s", textOf(r.fix, ctx, "Change the file to meet it."))
	return r.violation(ctx, each, r.set.citing(fault, r.current, r.Name))
}

// failure is the violation for a check that has no answer. It is never a pass.
func (r *rule) failure(cause string) diag.Diagnostic {
	return diag.Errorf("the check %q cannot be applied", r.Name).WithDetail("%s", cause).
		WithFix("Add or correct the field that it reads. If the file is right, correct the check at %s.", r.At)
}

func (r *rule) violation(ctx *hcl.EvalContext, each *element, fault diag.Diagnostic) diag.List {
	if r.Final {
		fault.Severity = diag.Warning
	}
	line, field := r.locator.find(each, textOf(r.Field, ctx, ""))
	return diag.List{r.current.file.Place(fault, line, field)}
}

func textOf(expr hcl.Expression, ctx *hcl.EvalContext, otherwise string) string {
	if expr == nil {
		return otherwise
	}
	value, diags := expr.Value(ctx)
	if text, err := convert.Convert(value, cty.String); !diags.HasErrors() && err == nil && text.IsKnown() && !text.IsNull() {
		return strings.TrimSpace(text.AsString())
	}
	return otherwise
}
