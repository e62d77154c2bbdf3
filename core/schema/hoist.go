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
	switch expr.(type) {
	case nil, *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr:
		return expr
	}
	if m := r.remember(expr, varying); m != nil {
		return m
	}
	return r.hoistParts(expr, varying)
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
		case slices.Contains(strings.Fields(fileNames), root):
			m.perFile = true
		}
	}
	m.Expression = r.hoistParts(expr, varying)
	return m
}

func (r *rule) hoistParts(expr hclsyntax.Expression, varying []string) hclsyntax.Expression {
	each := func(parts ...*hclsyntax.Expression) {
		for _, part := range parts {
			*part = r.hoist(*part, varying)
		}
	}
	list := func(parts *[]hclsyntax.Expression) {
		*parts = slices.Clone(*parts)
		for i := range *parts {
			each(&(*parts)[i])
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		call := new(*e)
		list(&call.Args)
		if e.Name == "contains" && len(e.Args) == 2 && !e.ExpandFinal {
			if haystack := r.remember(e.Args[0], varying); haystack != nil {
				call.Args[0] = haystack
				return &lookup{call, haystack}
			}
		}
		return call
	case *hclsyntax.ForExpr:
		loop, selection := new(*e), r.selection(e, varying)
		each(&loop.CollExpr)
		varying = append(slices.Clip(varying), e.KeyVar, e.ValVar)
		each(&loop.KeyExpr, &loop.ValExpr, &loop.CondExpr)
		if selection != nil {
			loop.CollExpr = selection
		}
		return loop
	case *hclsyntax.BinaryOpExpr:
		e = new(*e)
		each(&e.LHS, &e.RHS)
		if e.Op == hclsyntax.OpLogicalOr || e.Op == hclsyntax.OpLogicalAnd {
			return &shortCircuit{e}
		}
		return e
	case *hclsyntax.UnaryOpExpr:
		e = new(*e)
		each(&e.Val)
		return e
	case *hclsyntax.ConditionalExpr:
		e = new(*e)
		each(&e.Condition, &e.TrueResult, &e.FalseResult)
		return e
	case *hclsyntax.ParenthesesExpr:
		return r.hoist(e.Expression, varying)
	case *hclsyntax.IndexExpr:
		e = new(*e)
		each(&e.Collection, &e.Key)
		return e
	case *hclsyntax.RelativeTraversalExpr:
		e = new(*e)
		each(&e.Source)
		return e
	case *hclsyntax.SplatExpr:
		e = new(*e)
		each(&e.Source)
		return e
	case *hclsyntax.TupleConsExpr:
		e = new(*e)
		list(&e.Exprs)
		return e
	case *hclsyntax.TemplateExpr:
		e = new(*e)
		list(&e.Parts)
		return e
	}
	return expr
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

// memo is an expression whose value is kept while what it reads stays the same.
type memo struct {
	hclsyntax.Expression
	rule *rule
	// perFile means that it reads the file being checked, and schemas are those that it reads under docs.
	perFile bool
	schemas []string
	results map[string]*result
}

type result struct {
	value cty.Value
	diags hcl.Diagnostics
	// index has a list's elements by the key of a value of theirs. It stays nil if the list has no such index.
	index   map[string][]cty.Value
	indexed bool
}

func (m *memo) result(ctx *hcl.EvalContext) *result {
	key := m.rule.current.Path
	if !m.perFile {
		key = ""
		for _, name := range m.schemas {
			key += keyOf(m.rule.current.Params, m.rule.set.Schema(name).Path.Captures()) + "/"
		}
	}
	if m.results[key] == nil {
		if m.perFile {
			clear(m.results)
		}
		value, diags := m.Expression.Value(ctx)
		m.results[key] = &result{value: value, diags: slices.Clip(diags)}
	}
	return m.results[key]
}

// Value implements hcl.Expression.
func (m *memo) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	result := m.result(ctx)
	return result.value, result.diags
}
