package schema

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/search"
	"github.com/kit/kit/core/kit/manifest"
)

// call makes a function call pay for its arguments, by what the function does with them.
func (m *meter) call(call *hclsyntax.FunctionCallExpr) hclsyntax.Expression {
	var expr hclsyntax.Expression = call
	pay := m.copy
	switch call.Name {
	case "try", "can", "alltrue", "anytrue", "element":
		pay = func(value cty.Value) bool { return m.walk(value, 0) }
	case "flatten", "concat", "keys", "values", "reverse", "slice", "merge":
		pay = func(value cty.Value) bool { return m.walk(value, elementBytes/2) }
	case "sum", "abs", "ceil", "floor", "max", "min", "tonumber", "trim", "trimspace", "trimprefix", "trimsuffix":
		pay = m.read
	case "contains", "startswith", "endswith", "strcontains":
		pay = m.compare
	case "length", "substr":
		pay = m.readLetters
	case "toset", "setunion", "setintersection", "setsubtract":
		pay = m.makeSet
	case "tolist", "sort", "compact", "zipmap", "coalesce", "coalescelist", "lookup":
		pay = m.unify
	case "join":
		pay = func(value cty.Value) bool { return m.unify(value) && m.copy(value) }
		expr = &costlyCall{call, m}
	case "format", "replace", "split", "jsondecode", "jsonencode", "regex", "regexall", "matches", "overlaps":
		pay = m.compare
		expr = &costlyCall{call, m}
	case "range":
		expr = m.looped(call)
	}
	call.Args = mapped(call.Args, func(arg hclsyntax.Expression) hclsyntax.Expression { return &operand{arg, pay} })
	return m.step(expr, len(call.Args))
}

// walk pays for passing over the elements of a value without reading them, and for some memory for each.
func (m *meter) walk(value cty.Value, bytesEach int64) bool {
	s := size{outline: true}
	m.measure(value, &s)
	return m.spend(s.work(), s.elements*bytesEach)
}

// makeSet pays for a set of a value's elements. cty writes each out to hash it, and sorts them to read them.
func (m *meter) makeSet(value cty.Value) bool {
	const hashCost = 4 * stepCost
	return m.unify(value) && m.spend(m.sizeOf(value).elements*hashCost, 0)
}

// readLetters pays for reading a value, and a text letter by letter.
func (m *meter) readLetters(value cty.Value) bool {
	const letterCost = 8
	return m.read(value) && m.spend(letterCost*int64(len(textIn(value))), 0)
}

func textIn(value cty.Value) string {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// costlyCall is a call that can take far more than the size of its arguments, and so pays beforehand.
type costlyCall struct {
	*hclsyntax.FunctionCallExpr
	meter *meter
}

// Value implements hcl.Expression.
func (c *costlyCall) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	call := *c.FunctionCallExpr
	call.Args = nil
	var args []cty.Value
	for i, arg := range c.Args {
		value, diags := arg.Value(ctx)
		if diags.HasErrors() {
			return cty.DynamicVal, diags
		}
		call.Args = append(call.Args, &hclsyntax.LiteralValueExpr{Val: value, SrcRange: arg.Range()})
		if c.ExpandFinal && i == len(c.Args)-1 && value.IsKnown() && manifest.IsList(value) {
			args = append(args, value.AsValueSlice()...)
		} else {
			args = append(args, value)
		}
	}
	if answer, answered := c.pay(args); answered {
		return cty.BoolVal(answer), nil
	}
	if c.meter.passed != "" {
		return cty.DynamicVal, nil
	}
	return call.Value(ctx)
}

// pay pays for the call. Where the cost is only found by doing the work, that may also give the call's answer.
func (c *costlyCall) pay(args []cty.Value) (answer, answered bool) {
	m := c.meter
	goal, isSearch := hcldoc.SearchGoal(c.Name)
	switch {
	case isSearch && len(args) == 2:
		if result := m.search(args[0], args[1], goal); result != nil && goal == search.Any {
			return result.Matches > 0, true
		}
	case c.Name == "overlaps":
		if len(args) == 2 && isGiven(args[0]) && isGiven(args[1]) {
			return manifest.Overlaps(args[0], args[1], m.compareGlobs), true
		}
	case c.Name == "jsonencode":
		const longestEscape = len(`\u0000`)
		all := m.sizeOf(cty.TupleVal(args))
		m.spend(all.elements*stepCost, all.memory()*int64(longestEscape))
	default:
		all := m.sizeOf(cty.TupleVal(args))
		made := hcldoc.Foresee(c.Name, args, all.work())
		m.spend(made, made+all.bytes)
	}
	return false, false
}

func isGiven(value cty.Value) bool { return !value.IsNull() && value.IsWhollyKnown() }

// compareGlobs pays for so many comparisons of the characters or segments of globs.
func (m *meter) compareGlobs(comparisons int) bool {
	const comparisonCost = 6
	return m.spend(int64(comparisons)*comparisonCost, 0)
}
