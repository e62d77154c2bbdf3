package manifest

import (
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Context is what a manifest's expressions see: var, kit and the functions. root is the value of kit.root.
func (m *Manifest) Context(values Values, root string) *hcl.EvalContext {
	return &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"var": cty.ObjectVal(values),
			"kit": cty.ObjectVal(map[string]cty.Value{
				"id":      cty.StringVal(m.ID),
				"name":    cty.StringVal(m.Name),
				"version": cty.StringVal(m.Version),
				"root":    cty.StringVal(root),
			}),
		},
		Functions: Functions(),
	}
}

// Functions returns the functions of every expression, under Terraform's names. Callers must not change the map.
var Functions = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		// Numbers
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "sum": sumFunc(),

		// Conditions and fallbacks
		"alltrue": allTrueFunc(), "anytrue": anyTrueFunc(), "can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"coalesce": stdlib.CoalesceFunc, "coalescelist": stdlib.CoalesceListFunc,

		// Collections
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
		"distinct": occurrencesFunc(1), "duplicates": occurrencesFunc(2), "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "length": lengthFunc(), "lookup": stdlib.LookupFunc,
		"merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc, "strings": stringsFunc(), "overlaps": overlapsFunc(),

		// Text
		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "split": stdlib.SplitFunc,
		"lower": stdlib.LowerFunc, "title": stdlib.TitleFunc, "upper": stdlib.UpperFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "matches": matchesFunc(),
		"replace": stdlib.ReplaceFunc, "substr": stdlib.SubstrFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"startswith": textTestFunc(strings.HasPrefix), "endswith": textTestFunc(strings.HasSuffix),
		"strcontains": textTestFunc(strings.Contains),

		// Conversions
		"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"tobool":   stdlib.MakeToFunc(cty.Bool),
		"tonumber": stdlib.MakeToFunc(cty.Number),
		"tostring": stdlib.MakeToFunc(cty.String),
		"tolist":   stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset":    stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	}
})

// lengthFunc also counts a string's characters and an object's keys, as Terraform's does.
func lengthFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType}},
		Type:   function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			switch value := args[0]; {
			case value.Type() == cty.String:
				return stdlib.Strlen(value)
			case value.Type().IsObjectType():
				return cty.NumberIntVal(int64(value.LengthInt())), nil
			default:
				return stdlib.Length(value)
			}
		},
	})
}
