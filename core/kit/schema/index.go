package schema

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/kit/manifest"
)

// keyFunc computes the value by which an element of a list is looked up.
type keyFunc func(element cty.Value) (cty.Value, hcl.Diagnostics)

// find returns the elements of a remembered list whose key equals the value of wanted.
// It reports false if there is a fault or an unknown value, so that the caller leaves those to HCL itself.
func (m *memo) find(ctx *hcl.EvalContext, wanted hcl.Expression, keyFor keyFunc) ([]cty.Value, bool) {
	list := m.result(ctx)
	if !list.indexed && !list.diags.HasErrors() && list.value.IsKnown() && manifest.IsList(list.value) {
		m.bytes += m.rule.meter.keep(func() { list.index = m.indexOf(list.value, keyFor) })
	}
	list.indexed = true
	value, diags := wanted.Value(ctx)
	if list.index == nil || diags.HasErrors() {
		return nil, false
	}
	if !value.IsWhollyKnown() || value.IsNull() || !value.Type().IsPrimitiveType() {
		return nil, false
	}
	return list.index[manifest.Key(value)], true
}

// indexOf returns nil if an element has no known key.
func (m *memo) indexOf(list cty.Value, keyFor keyFunc) map[string][]cty.Value {
	index := map[string][]cty.Value{}
	for _, element := range list.Elements() {
		value, diags := keyFor(element)
		if diags.HasErrors() || !m.rule.meter.copy(value) || !value.IsWhollyKnown() {
			return nil
		}
		key := manifest.Key(value)
		index[key] = append(index[key], element)
	}
	return index
}

// lookup is a call of contains on a kept list.
type lookup struct {
	*hclsyntax.FunctionCallExpr
	haystack *memo
}

// Value implements hcl.Expression.
func (l *lookup) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	itself := func(element cty.Value) (cty.Value, hcl.Diagnostics) { return element, nil }
	found, ok := l.haystack.find(ctx, l.Args[1], itself)
	if !ok {
		return l.FunctionCallExpr.Value(ctx)
	}
	return cty.BoolVal(found != nil), nil
}

// selection is the list of a loop "for x in LIST : … if OWN == WANTED", cut down to the
// elements that can pass. OWN reads only x, and WANTED does not read it.
type selection struct {
	*memo
	name        string
	own, wanted hcl.Expression
}

// selection returns nil if a loop is not of that form.
func (r *rule) selection(loop *hclsyntax.ForExpr, varying []string) *selection {
	test, ok := loop.CondExpr.(*hclsyntax.BinaryOpExpr)
	if !ok || test.Op != hclsyntax.OpEqual || loop.KeyVar != "" {
		return nil
	}
	isElement := func(t hcl.Traversal) bool { return t.RootName() == loop.ValVar }
	own, wanted := test.LHS, test.RHS
	if slices.ContainsFunc(wanted.Variables(), isElement) {
		own, wanted = wanted, own
	}
	if slices.ContainsFunc(wanted.Variables(), isElement) || len(slices.DeleteFunc(own.Variables(), isElement)) > 0 {
		return nil
	}
	if list := r.remember(loop.CollExpr, varying); list != nil {
		hoistedOwn := r.hoist(own, append(slices.Clip(varying), loop.ValVar))
		hoistedWanted := r.meter.compared(r.hoist(wanted, varying))
		return &selection{memo: list, name: loop.ValVar, own: hoistedOwn, wanted: hoistedWanted}
	}
	return nil
}

// Value implements hcl.Expression.
func (s *selection) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	found, ok := s.find(ctx, s.wanted, func(element cty.Value) (cty.Value, hcl.Diagnostics) {
		inner := ctx.NewChild()
		inner.Variables = map[string]cty.Value{s.name: element}
		return s.own.Value(inner)
	})
	if !ok {
		return s.memo.Value(ctx)
	}
	return cty.TupleVal(found), nil
}
