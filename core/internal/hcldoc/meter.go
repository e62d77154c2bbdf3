package hcldoc

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/search"
)

// Work is counted in the bytes that expressions produce. Each step and each element counts as StepCost bytes.
const (
	maxWork  = 64 << 20
	maxValue = 8 << 20
	StepCost = 256
	// longList is the length from which a list is metered, since HCL converts lists in quadratic time.
	longList = 1000
	// MaxExponent bounds a number's binary exponent, since writing it out takes far more than reading it.
	MaxExponent = 4096
)

// budget stops the expressions of one decoder's files from running or allocating without bound.
type budget struct{ work atomic.Int64 }

func (b *budget) spend(size int64) (ok bool) {
	if size > maxValue {
		size = maxWork
	}
	return b.work.Add(StepCost+size) <= maxWork
}

// meterBody meters every expression of a body, except those in blocks of one type.
func (b *budget) meterBody(body *hclsyntax.Body, except string) {
	for _, attribute := range body.Attributes {
		b.meter(&attribute.Expr)
	}
	for _, block := range body.Blocks {
		if block.Type != except {
			b.meterBody(block.Body, except)
		}
	}
}

// meter charges the budget for the values of an expression and its parts. Plain data is free, since the size
// of its file bounds it.
func (b *budget) meter(expr *hclsyntax.Expression) {
	parts, plain := partsOf(*expr)
	for _, part := range parts {
		b.meter(part)
		_, isMetered := (*part).(*metered)
		plain = plain && !isMetered
	}
	if plain {
		return
	}
	for _, part := range append(parts, expr) {
		if _, isMetered := (*part).(*metered); *part != nil && !isMetered {
			wrapped := hclsyntax.ParenthesesExpr{Expression: *part, SrcRange: (*part).Range()}
			*part = &metered{ParenthesesExpr: wrapped, budget: b}
		}
	}
}

func partsOf(expr hclsyntax.Expression) (parts []*hclsyntax.Expression, plain bool) {
	each := func(list []hclsyntax.Expression) []*hclsyntax.Expression {
		for i := range list {
			parts = append(parts, &list[i])
		}
		return parts
	}
	of := func(parts ...*hclsyntax.Expression) ([]*hclsyntax.Expression, bool) { return parts, false }
	switch e := expr.(type) {
	case nil:
		return nil, true
	case *hclsyntax.LiteralValueExpr:
		return nil, sizeOf(e.Val) <= maxValue
	case *hclsyntax.TemplateExpr:
		return each(e.Parts), true
	case *hclsyntax.TupleConsExpr:
		return each(e.Exprs), len(e.Exprs) < longList
	case *hclsyntax.ObjectConsExpr:
		for i := range e.Items {
			parts = append(parts, &e.Items[i].ValueExpr)
			if key, ok := e.Items[i].KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok {
				if _, isName := key.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isName {
					parts = append(parts, &key.Wrapped)
				}
			}
		}
		return parts, len(e.Items) < longList
	case *hclsyntax.FunctionCallExpr:
		return each(e.Args), false
	case *hclsyntax.ForExpr:
		return of(&e.CollExpr, &e.KeyExpr, &e.ValExpr, &e.CondExpr)
	case *hclsyntax.BinaryOpExpr:
		return of(&e.LHS, &e.RHS)
	case *hclsyntax.UnaryOpExpr:
		return of(&e.Val)
	case *hclsyntax.ConditionalExpr:
		return of(&e.Condition, &e.TrueResult, &e.FalseResult)
	case *hclsyntax.ParenthesesExpr:
		return of(&e.Expression)
	case *hclsyntax.IndexExpr:
		return of(&e.Collection, &e.Key)
	case *hclsyntax.RelativeTraversalExpr:
		return of(&e.Source)
	case *hclsyntax.SplatExpr:
		return of(&e.Source, &e.Each)
	case *hclsyntax.TemplateWrapExpr:
		return of(&e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		return of(&e.Tuple)
	}
	return nil, false
}

// metered is an expression that charges a budget. It embeds parentheses, so that HCL's walks still find what it wraps.
type metered struct {
	hclsyntax.ParenthesesExpr
	budget *budget
}

// UnwrapExpression lets HCL read a type such as list(string).
func (m *metered) UnwrapExpression() hcl.Expression { return m.Expression }

// Value implements hcl.Expression.
func (m *metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if m.budget.spend(0) && m.budget.payForCall(m.Expression, ctx) {
		value, diags := m.Expression.Value(ctx)
		if m.budget.spend(sizeOf(value)) {
			// A few faults are enough, and a loop would repeat them at each turn.
			const mostFaults = 8
			return value, slices.Clip(diags[:min(len(diags), mostFaults)])
		}
	}
	return cty.DynamicVal, hcl.Diagnostics{{
		Severity: hcl.DiagError, Summary: "the expressions do too much work", Subject: &m.SrcRange,
		Detail: "The limit is 8 MiB or 7,000 elements for one value, and 64 MiB of values or 80,000 steps in all. " +
			"The work of regular expressions counts too.",
	}}
}

// SearchGoal says what a function searches for, if its arguments are a regular expression and a text.
func SearchGoal(function string) (goal search.Goal, isSearch bool) {
	switch function {
	case "matches":
		return search.Any, true
	case "regex":
		return search.First, true
	case "regexall":
		return search.All, true
	}
	return goal, false
}

// payForCall pays beforehand for the functions that can make or do far more than they are given.
func (b *budget) payForCall(expr hclsyntax.Expression, ctx *hcl.EvalContext) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok {
		return b.spend(0)
	}
	goal, isSearch := SearchGoal(call.Name)
	if !isSearch && !slices.Contains([]string{"format", "replace", "join", "split", "jsondecode"}, call.Name) {
		return b.spend(0)
	}
	var args []cty.Value
	for i, arg := range call.Args {
		value, _ := arg.Value(ctx) // the call itself reports a fault
		value, _ = value.Unmark()
		if call.ExpandFinal && i == len(call.Args)-1 && hasElements(value) {
			args = append(args, value.AsValueSlice()...)
		} else {
			args = append(args, value)
		}
	}
	if isSearch {
		b.work.Add(search.Cost(textAt(args, 0), textAt(args, 1), goal, maxWork-b.work.Load()))
	}
	return b.spend(Foresee(call.Name, args, sizeOf(cty.TupleVal(args))))
}

// textAt returns an argument if it is a known text, and otherwise "".
func textAt(args []cty.Value, i int) string {
	if i >= len(args) || args[i].Type() != cty.String {
		return ""
	}
	if !args[i].IsKnown() || args[i].IsNull() || args[i].IsMarked() {
		return ""
	}
	return args[i].AsString()
}

// Foresee bounds what is made by a call of format, replace, join, split, jsondecode or a search, whose
// arguments together have the size all. Sizes are in bytes, with an element at [StepCost].
func Foresee(function string, args []cty.Value, all int64) int64 {
	text := func(i int) string { return textAt(args, i) }
	count := func(in, of string) int64 { return int64(strings.Count(in, of)) }
	switch function {
	case "format":
		const pastAnyLimit = 1 << 40
		return int64(min(limit.Padding(text(0)), pastAnyLimit)) + (1+count(text(0), "["))*all
	case "replace":
		return count(text(0), text(1)) * int64(len(text(2)))
	case "join":
		return (all - int64(len(text(0)))) / StepCost * int64(len(text(0)))
	case "split":
		return count(text(1), text(0)) * StepCost
	case "matches", "regex":
		return 0
	case "regexall":
		return int64(len(text(1))) * (1 + count(text(0), "(")) * 16
	}
	return listCost(count(text(0), "[") + count(text(0), "{") + count(text(0), ","))
}

func hasElements(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements()
}

func listCost(length int64) int64 { return length*StepCost + length*length/8 }

// sizeOf estimates what a value costs.
// It gives up past the limit, because values that share their elements can be vast.
func sizeOf(value cty.Value) (size int64) {
	var add func(cty.Value)
	add = func(value cty.Value) {
		value, _ = value.Unmark()
		switch {
		case !value.IsKnown() || value.IsNull():
		case value.Type() == cty.String:
			size += int64(len(value.AsString()))
		case value.Type() == cty.Number:
			if exponent := value.AsBigFloat().MantExp(nil); max(exponent, -exponent) > MaxExponent {
				size += maxWork
			}
		case hasElements(value):
			size += listCost(int64(value.LengthInt()))
			for elements := value.ElementIterator(); size <= maxValue && elements.Next(); {
				key, element := elements.Element()
				if value.Type().IsObjectType() || value.Type().IsMapType() {
					add(key)
				}
				add(element)
			}
		}
	}
	add(value)
	return size
}
