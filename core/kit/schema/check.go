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
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
)

const existsFunction = "fileexists"

// Check reports the violations of documents that are of one schema, with the faults of any
// malformed file that their checks read. A check that is marked final gives a warning.
// A check that passes its limit gives an error, since it leaves files unchecked.
func (s *Set) Check(documents []*Document) (diag.List, error) {
	if err := s.loadSmall(documents); err != nil || len(documents) == 0 {
		return nil, err
	}
	run := &checkRun{set: s, base: s.Context.NewChild(), reported: map[*group]bool{}}
	run.base.Functions = map[string]function.Function{existsFunction: s.existsFunc()}
	for _, check := range documents[0].Schema.Checks {
		r, faults := s.newRule(documents[0].Schema, check)
		if faults.HasErrors() {
			return nil, s.Files.Quote(faults)
		}
		r.meter.memory = &run.memory
		run.rules = append(run.rules, r)
	}
	for _, d := range documents {
		if err := s.loadOne(d); err != nil {
			return nil, err
		}
		if err := run.check(d); err != nil {
			return nil, err
		}
		s.release(d)
	}
	return Unique(run.violations), nil
}

// checkRun applies the rules of a schema to one document after another.
type checkRun struct {
	set   *Set
	base  *hcl.EvalContext
	rules []*rule
	// memory is shared, since all the rules keep their results at once.
	memory     memory
	violations diag.List
	thinAt     int
	// reported has the groups whose faults are among the violations.
	reported map[*group]bool
}

func (c *checkRun) check(d *Document) error {
	c.violations.Add(d.faults...)
	if d.file == nil {
		return nil
	}
	var found limit.Faults
	found.Add(c.set.lackingSections(d)...)
	c.set.placeholders(d, &found)
	own := c.base.NewChild()
	if c.rules != nil {
		own.Variables = d.cty().AsValueMap()
	}
	for _, r := range c.rules {
		ctx, malformed, err := r.context(own, d)
		if err != nil {
			return err
		}
		for _, g := range malformed {
			if !c.reported[g] {
				c.reported[g] = true
				c.violations.Add(g.faults...)
			}
		}
		if ctx == nil {
			continue
		}
		r.meter.allowFor(c.set.room.read.Load())
		r.apply(ctx, &found)
		if r.meter.passed != "" {
			return r.tooMuchWork()
		}
		r.leaveFile()
	}
	c.violations.Add(found.List...)
	// Thinning them out as they come keeps thousands of broken files from filling the memory.
	if len(c.violations) > c.thinAt {
		c.violations = Unique(c.violations)
		c.thinAt = 2*len(c.violations) + limit.AllFaults
	}
	return nil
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

// Unique sorts violations, and keeps one of each up to the limit on what is shown.
// Several schemas may report the same malformed file.
func Unique(violations diag.List) (unique diag.List) {
	seen := make(map[diag.Diagnostic]bool, len(violations))
	for _, v := range violations {
		if !seen[v] {
			seen[v], unique = true, append(unique, v)
		}
	}
	return limit.Shown(unique.Sorted())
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
	reads                                   [][2]string
	forEach, condition, message, fix, field hcl.Expression
	meter                                   meter
	// fileMemos are the results that hold only for the current document.
	fileMemos []*memo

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
			return r.meter.whole(r.hoist(syntax, []string{"each"}))
		}
		return expr
	}
	r.forEach, r.condition, r.message, r.fix = hoisted(check.ForEach), hoisted(check.Condition), hoisted(check.Message), hoisted(check.Fix)
	r.field = hoisted(check.Field)
	return r, nil
}

// context turns the rule to a document. The context is nil if the rule has to wait for other files.
func (r *rule) context(own *hcl.EvalContext, d *Document) (ctx *hcl.EvalContext, malformed []*group, err error) {
	r.current, r.locator = d, locator{check: &r.Check, file: d.file, meter: &r.meter}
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

// leaveFile frees what the rule has kept of the current document.
func (r *rule) leaveFile() {
	for _, m := range r.fileMemos {
		m.forget()
	}
	r.fileMemos, r.locator = r.fileMemos[:0], locator{}
	r.meter.memory.passing = 0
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
	fault := diag.Errorf("%s", textOf(r.message, ctx, "breaks a rule of the schema")).WithFix("%s", textOf(r.fix, ctx, "Change the file to meet it."))
	return r.violation(ctx, each, r.set.citing(fault, r.current, r.Name))
}

// failure is the violation for a check that has no answer. It is never a pass.
func (r *rule) failure(cause string) diag.Diagnostic {
	return diag.Errorf("the check %q cannot be applied", r.Name).WithDetail("%s", cause).
		WithFix("Add or correct the field that it reads. If the file is right, correct the check at %s.", r.At)
}

func (r *rule) tooMuchWork() error {
	return diag.Errorf("the check %q of %s.%s does too much work", r.Name, r.set.ID, r.current.Schema.Name).
		In(r.current.Path).WithDetail("The limit for these files is %s.", r.meter.passed).
		WithFix("Give the check at %s fewer loops within loops, or shorten the files that it reads.", r.At)
}

func (r *rule) violation(ctx *hcl.EvalContext, each *element, fault diag.Diagnostic) diag.List {
	if r.meter.passed != "" {
		return nil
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
	if text, err := convert.Convert(value, cty.String); !diags.HasErrors() && err == nil && text.IsKnown() && !text.IsNull() {
		return strings.TrimSpace(text.AsString())
	}
	return otherwise
}
