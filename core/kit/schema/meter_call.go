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
	case "tolist", "toset", "setunion", "setintersection", "setsubtract", "sort", "compact", "zipmap",
		"coalesce", "coalescelist", "lookup":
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
	if goal, isSearch := hcldoc.SearchGoal(c.Name); isSearch && len(args) == 2 {
		result := c.meter.search(args[0], args[1], goal)
		if c.meter.passed != "" {
			return cty.DynamicVal, nil
		}
		if result != nil && goal == search.Any {
			return cty.BoolVal(result.Matches > 0), nil
		}
	} else if !c.pay(args) {
		return cty.DynamicVal, nil
	}
	return call.Value(ctx)
}

func (c *costlyCall) pay(args []cty.Value) bool {
	m := c.meter
	all := m.sizeOf(cty.TupleVal(args))
	switch c.Name {
	case "overlaps":
		if len(args) != 2 {
			return true // the call is refused
		}
		a, b := m.sizeOf(args[0]), m.sizeOf(args[1])
		return m.spend(a.elements*b.work()+b.elements*a.bytes, 0)
	case "jsonencode":
		const longestEscape = len(`\u0000`)
		return m.spend(0, all.memory()*int64(longestEscape))
	}
	made := hcldoc.Foresee(c.Name, args, all.work())
	return m.spend(made, made+all.bytes)
}
