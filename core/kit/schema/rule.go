package schema

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/manifest"
)

// rule is a check, ready to be applied to one document after another.
type rule struct {
	manifest.Check
	set *Set
	// reads lists the other files that the check reads.
	reads                                   []otherFiles
	forEach, condition, message, fix, field hcl.Expression
	meter                                   meter
	// fileMemos are the results that hold only for the current document.
	fileMemos []*memo

	current *Document
	locator locator
}

// otherFiles is a reference such as docs.plan. root is "docs" or "all".
type otherFiles struct{ root, schema string }

func (s *Set) newRule(schema *manifest.Schema, check manifest.Check) (*rule, diag.List) {
	r := &rule{Check: check, set: s}
	if faults := r.checkReferences(schema); faults.HasErrors() {
		return nil, faults
	}
	hoisted := func(expr hcl.Expression) hcl.Expression {
		if syntax, ok := expr.(hclsyntax.Expression); ok {
			return r.meter.whole(r.hoist(syntax, []string{"each"}))
		}
		return expr
	}
	r.forEach = hoisted(check.ForEach)
	r.condition = hoisted(check.Condition)
	r.message = hoisted(check.Message)
	r.fix = hoisted(check.Fix)
	r.field = hoisted(check.Field)
	return r, nil
}

// context makes d the rule's current document, and returns the variables for it. They are nil if the rule
// cannot be applied, because other files that it reads are malformed or, in a trial, have no template.
func (r *rule) context(own *hcl.EvalContext, d *Document) (ctx *hcl.EvalContext, malformed []*group, err error) {
	r.current = d
	r.locator = locator{check: &r.Check, file: d.file, meter: &r.meter}
	if r.reads == nil {
		return own, nil, nil
	}
	others := map[string]map[string]cty.Value{"docs": {}, "all": {}}
	skip := false
	for _, read := range r.reads {
		root, schema, params := read.root, r.set.Schema(read.schema), d.Params
		if root == "all" {
			params = nil
		}
		g, err := r.set.group(schema, params)
		switch {
		case err != nil:
			return nil, nil, err
		case g.faults != nil:
			malformed = append(malformed, g)
			skip = true
		case r.set.trial && schema.Template.Path == "":
			skip = true
		default:
			others[root][schema.Name] = g.value(root)
		}
	}
	if skip {
		return nil, malformed, nil
	}
	ctx = own.NewChild()
	ctx.Variables = map[string]cty.Value{"docs": cty.ObjectVal(others["docs"]), "all": cty.ObjectVal(others["all"])}
	return ctx, nil, nil
}

// leaveFile frees what the rule has kept of the current document.
func (r *rule) leaveFile() {
	for _, m := range r.fileMemos {
		m.forget()
	}
	r.fileMemos = r.fileMemos[:0]
	r.locator = locator{}
	r.meter.memory.transient = 0
}

func (r *rule) severity() diag.Severity {
	if r.Final {
		return diag.Warning
	}
	return diag.Error
}

// apply adds the rule's violations, until found has no room for more.
func (r *rule) apply(ctx *hcl.EvalContext, found *limit.Faults) {
	if r.forEach == nil {
		found.Add(r.judge(ctx, nil)...)
		return
	}
	collection, diags := r.forEach.Value(ctx)
	switch {
	case diags.HasErrors():
		found.Add(r.violation(ctx, nil, r.failure(diags[0].Detail))...)
		return
	case !collection.IsWhollyKnown() || collection.IsNull():
		return
	case !collection.CanIterateElements():
		found.Add(r.violation(ctx, nil, r.failure("Its for_each is not a list or a map."))...)
		return
	}
	inner := ctx.NewChild()
	inner.Variables = map[string]cty.Value{}
	for key, value := range collection.Elements() {
		if found.IsFull(r.severity()) || r.meter.passed != "" {
			return
		}
		inner.Variables["each"] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
		found.Add(r.judge(inner, &element{key, value})...)
	}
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
	fault := diag.Errorf("%s", textOf(r.message, ctx, "breaks a rule of the schema")).
		WithFix("%s", textOf(r.fix, ctx, "Change the file to meet it."))
	return r.violation(ctx, each, r.set.citing(fault, r.current, r.Name))
}

// failure is the violation for a check that has no answer. It is never a pass.
func (r *rule) failure(cause string) diag.Diagnostic {
	return diag.Errorf("the check %q cannot be applied", r.Name).WithDetail("%s", cause).
		WithFix("Add or correct the field that it reads. If the file is right, correct the check at %s.", r.At)
}

func (r *rule) tooMuchWork() error {
	fault := diag.Errorf("the check %q of %s.%s does too much work", r.Name, r.set.ID, r.current.Schema.Name).
		In(r.current.Path)
	if r.meter.inSearch {
		return fault.WithDetail("The limit for these files is %s. A regular expression passed it.", r.meter.passed).
			WithFix("Simplify the pattern of the check at %s, or shorten the files that it reads. "+
				"A large repeat count is costly, and so is a .* that reads far past each match.", r.At)
	}
	return fault.WithDetail("The limit for these files is %s.", r.meter.passed).
		WithFix("Give the check at %s fewer loops within loops, or shorten the files that it reads.", r.At)
}

func (r *rule) violation(ctx *hcl.EvalContext, each *element, fault diag.Diagnostic) diag.List {
	if r.meter.passed != "" {
		return nil
	}
	if r.UntilCodeChanges {
		r.set.Findings = append(r.set.Findings, fault.Summary)
	}
	fault.Severity = r.severity()
	line, field := r.locator.find(each, textOf(r.field, ctx, ""))
	return diag.List{r.current.file.Place(fault, line, field)}
}

func textOf(expr hcl.Expression, ctx *hcl.EvalContext, otherwise string) string {
	if expr == nil {
		return otherwise
	}
	value, diags := expr.Value(ctx)
	text, err := convert.Convert(value, cty.String)
	if !diags.HasErrors() && err == nil && text.IsKnown() && !text.IsNull() {
		return strings.TrimSpace(text.AsString())
	}
	return otherwise
}
