package schema

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// hoist returns a copy of expr in which each part that reads none of the varying names is computed once:
// for each file, or for each group of files. Without it, a check across n files would take n² steps.
func (r *rule) hoist(expr hclsyntax.Expression, varying []string) hclsyntax.Expression {
	if isLeaf(expr) {
		return expr
	}
	if m := r.remember(expr, varying); m != nil {
		return m
	}
	return r.hoistParts(expr, varying)
}

func isLeaf(expr hclsyntax.Expression) bool {
	switch expr.(type) {
	case nil, *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.AnonSymbolExpr:
		return true
	}
	return false
}

// remember returns nil if expr reads a varying name.
func (r *rule) remember(expr hclsyntax.Expression, varying []string) *memo {
	m := &memo{rule: r, results: map[string]*result{}}
	for _, traversal := range expr.Variables() {
		switch root := traversal.RootName(); {
		case slices.Contains(varying, root):
			return nil
		case root == "docs":
			m.schemas = append(m.schemas, keysOf(traversal)[0])
		case root == "params" && len(keysOf(traversal)) > 0:
			m.captures = append(m.captures, keysOf(traversal)[0])
		case slices.Contains(strings.Fields(fileNames), root):
			m.perFile = true
		}
	}
	m.Expression = r.hoistParts(expr, varying)
	return m
}

// hoistParts returns a copy of expr that pays for its work, and whose parts are hoisted.
func (r *rule) hoistParts(expr hclsyntax.Expression, varying []string) hclsyntax.Expression {
	if isLeaf(expr) {
		return expr
	}
	// The parts of a splat's Each read its element, which is no variable, so none of them can be kept.
	hoist := func(part hclsyntax.Expression) hclsyntax.Expression {
		if readsSplatElement(part) {
			return r.hoistParts(part, varying)
		}
		return r.hoist(part, varying)
	}
	// whole is for a part whose value is read through to its last element.
	whole := func(part hclsyntax.Expression) hclsyntax.Expression { return r.meter.whole(hoist(part)) }
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return hoist(e.Expression)
	case *hclsyntax.FunctionCallExpr:
		return r.hoistCall(e, varying)
	case *hclsyntax.ForExpr:
		return r.hoistLoop(e, varying)
	case *hclsyntax.BinaryOpExpr:
		e = new(*e)
		if e.Op == hclsyntax.OpLogicalOr || e.Op == hclsyntax.OpLogicalAnd {
			e.LHS, e.RHS = hoist(e.LHS), hoist(e.RHS)
			return r.meter.step(&shortCircuit{e}, 0)
		}
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			e.LHS, e.RHS = r.meter.compared(hoist(e.LHS)), r.meter.compared(hoist(e.RHS))
		} else {
			e.LHS, e.RHS = whole(e.LHS), whole(e.RHS)
		}
		return r.meter.step(e, 0)
	case *hclsyntax.UnaryOpExpr:
		e = new(*e)
		e.Val = whole(e.Val)
		return r.meter.step(e, 0)
	case *hclsyntax.ConditionalExpr:
		e = new(*e)
		e.Condition = hoist(e.Condition)
		e.TrueResult, e.FalseResult = r.meter.unified(hoist(e.TrueResult)), r.meter.unified(hoist(e.FalseResult))
		return r.meter.step(e, 0)
	case *hclsyntax.IndexExpr:
		e = new(*e)
		e.Collection, e.Key = hoist(e.Collection), whole(e.Key)
		return r.meter.step(e, 0)
	case *hclsyntax.RelativeTraversalExpr:
		e = new(*e)
		e.Source = hoist(e.Source)
		return r.meter.step(e, 0)
	case *hclsyntax.SplatExpr:
		e = new(*e)
		e.Source, e.Each = r.meter.looped(hoist(e.Source)), hoist(e.Each)
		return r.meter.step(e, 0)
	case *hclsyntax.TupleConsExpr:
		e = new(*e)
		e.Exprs = mapped(e.Exprs, hoist)
		return r.meter.step(e, len(e.Exprs))
	case *hclsyntax.ObjectConsExpr:
		e = new(*e)
		e.Items = slices.Clone(e.Items)
		for i, item := range e.Items {
			e.Items[i].KeyExpr = r.meter.whole(r.hoistParts(item.KeyExpr, varying))
			e.Items[i].ValueExpr = hoist(item.ValueExpr)
		}
		return r.meter.step(e, objectElements+2*len(e.Items))
	case *hclsyntax.ObjectConsKeyExpr:
		e = new(*e)
		if !isLeaf(e.Wrapped) {
			e.Wrapped = r.meter.step(hoist(e.Wrapped), 0) // so that "${name}" does not become a bare name
		}
		return e
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return e.Parts[0]
		}
		e = new(*e)
		e.Parts = mapped(e.Parts, func(part hclsyntax.Expression) hclsyntax.Expression {
			return r.meter.copied(hoist(part))
		})
		return r.meter.step(e, 0)
	case *hclsyntax.TemplateWrapExpr:
		return hoist(e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		e = new(*e)
		e.Tuple = r.meter.copied(hoist(e.Tuple))
		return r.meter.step(e, 0)
	}
	return expr
}

func (r *rule) hoistCall(e *hclsyntax.FunctionCallExpr, varying []string) hclsyntax.Expression {
	call := new(*e)
	if e.Name == "contains" && len(e.Args) == 2 && !e.ExpandFinal {
		if haystack := r.remember(e.Args[0], varying); haystack != nil {
			needle := r.meter.compared(r.hoist(e.Args[1], varying))
			call.Args = []hclsyntax.Expression{r.meter.compared(haystack), needle}
			return r.meter.step(&lookup{call, haystack}, 0)
		}
	}
	call.Args = mapped(e.Args, func(arg hclsyntax.Expression) hclsyntax.Expression { return r.hoist(arg, varying) })
	return r.meter.call(call)
}

func (r *rule) hoistLoop(e *hclsyntax.ForExpr, varying []string) hclsyntax.Expression {
	loop := new(*e)
	if selection := r.selection(e, varying); selection != nil {
		loop.CollExpr = r.meter.looped(selection)
	} else {
		loop.CollExpr = r.meter.looped(r.hoist(e.CollExpr, varying))
	}
	varying = append(slices.Clip(varying), e.KeyVar, e.ValVar)
	loop.ValExpr, loop.CondExpr = r.hoist(e.ValExpr, varying), r.hoist(e.CondExpr, varying)
	if e.KeyExpr == nil {
		return r.meter.step(loop, 0)
	}
	loop.KeyExpr = r.meter.compared(r.hoist(e.KeyExpr, varying))
	return r.meter.step(loop, objectElements)
}

// readsSplatElement reports whether a chain such as [*].a[i].b starts from the element of a splat around it.
func readsSplatElement(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.AnonSymbolExpr:
		return true
	case *hclsyntax.RelativeTraversalExpr:
		return readsSplatElement(e.Source)
	case *hclsyntax.IndexExpr:
		return readsSplatElement(e.Collection)
	case *hclsyntax.SplatExpr:
		return readsSplatElement(e.Source)
	}
	return false
}

func mapped(parts []hclsyntax.Expression, f func(hclsyntax.Expression) hclsyntax.Expression) []hclsyntax.Expression {
	results := make([]hclsyntax.Expression, len(parts))
	for i, part := range parts {
		results[i] = f(part)
	}
	return results
}

// shortCircuit is || or &&. HCL computes the right side even where the left one decides.
type shortCircuit struct{ *hclsyntax.BinaryOpExpr }

// Value implements hcl.Expression.
func (s *shortCircuit) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	left, diags := s.LHS.Value(ctx)
	if diags.HasErrors() {
		return s.BinaryOpExpr.Value(ctx)
	}
	if left.RawEquals(cty.BoolVal(s.Op == hclsyntax.OpLogicalOr)) {
		return left, nil
	}
	rest := *s.BinaryOpExpr
	rest.LHS = &hclsyntax.LiteralValueExpr{Val: left, SrcRange: s.LHS.Range()}
	return rest.Value(ctx)
}
