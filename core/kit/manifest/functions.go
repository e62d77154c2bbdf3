package manifest

import (
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kit/kit/core/internal/paths"
)

// Key returns a text that equal values share, so that a map can find them. The value must be known.
func Key(value cty.Value) string { return string(appendKey(nil, value)) }

func appendKey(key []byte, value cty.Value) []byte {
	switch kind := value.Type(); {
	case value.IsNull():
		return append(key, "null"...)
	case kind == cty.String:
		return strconv.AppendQuote(key, value.AsString())
	case kind == cty.Number:
		number := value.AsBigFloat()
		// Printing an integer is many times quicker than printing a big.Float.
		if whole, accuracy := number.Int64(); accuracy == big.Exact {
			return strconv.AppendInt(key, whole, 10)
		}
		return number.Append(key, 'g', -1)
	case kind == cty.Bool:
		return strconv.AppendBool(key, value.True())
	case !value.CanIterateElements():
		return append(key, value.GoString()...)
	}
	key = append(key, '[')
	if !IsList(value) {
		key = append(key, '{')
	}
	for name, element := range value.Elements() {
		if !IsList(value) {
			key = appendKey(key, name)
		}
		key = append(appendKey(key, element), ',')
	}
	return append(key, ']')
}

// IsList reports whether a value is a list, a tuple or a set.
func IsList(value cty.Value) bool {
	kind := value.Type()
	return !value.IsNull() && (kind.IsListType() || kind.IsTupleType() || kind.IsSetType())
}

// knownFunc takes arguments of any type, and gives an unknown result until all of them are known.
// Declaring lists instead would make cty unify the types of their elements, in quadratic time.
func knownFunc(arguments int, result cty.Type, call func(args []cty.Value) (cty.Value, error)) function.Function {
	params := make([]function.Parameter, arguments)
	for i := range params {
		params[i] = function.Parameter{Name: "value", Type: cty.DynamicPseudoType}
	}
	return function.New(&function.Spec{Params: params, Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !cty.TupleVal(args).IsWhollyKnown() {
				return cty.UnknownVal(result), nil
			}
			return call(args)
		}})
}

// listFunc is a function of one list, whose elements are converted to the given type.
func listFunc(of, result cty.Type, call func(list []cty.Value) cty.Value) function.Function {
	return knownFunc(1, result, func(args []cty.Value) (cty.Value, error) {
		if !IsList(args[0]) {
			return cty.NilVal, function.NewArgErrorf(0, "a list is required")
		}
		list := args[0].AsValueSlice()
		for i := range list {
			converted, err := convert.Convert(list[i], of)
			if err == nil && converted.IsNull() && of == cty.Number {
				err = errors.New("a number is required")
			}
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(0, "element %d: %v", i, err)
			}
			list[i] = converted
		}
		return call(list), nil
	})
}

// occurrencesFunc lists each value at its nth occurrence.
func occurrencesFunc(nth int) function.Function {
	return listFunc(cty.DynamicPseudoType, cty.DynamicPseudoType, func(list []cty.Value) cty.Value {
		var found []cty.Value
		counts := make(map[string]int, len(list))
		for _, element := range list {
			key := Key(element)
			counts[key]++
			if counts[key] == nth {
				found = append(found, element)
			}
		}
		return cty.TupleVal(found)
	})
}

func isTrue(value cty.Value) bool { return !value.IsNull() && value.True() }

func allTrueFunc() function.Function {
	return listFunc(cty.Bool, cty.Bool, func(list []cty.Value) cty.Value {
		anyFalse := slices.ContainsFunc(list, func(element cty.Value) bool { return !isTrue(element) })
		return cty.BoolVal(!anyFalse)
	})
}

func anyTrueFunc() function.Function {
	return listFunc(cty.Bool, cty.Bool, func(list []cty.Value) cty.Value {
		return cty.BoolVal(slices.ContainsFunc(list, isTrue))
	})
}

func sumFunc() function.Function {
	return listFunc(cty.Number, cty.Number, func(list []cty.Value) cty.Value {
		total := cty.Zero
		for _, element := range list {
			total = total.Add(element)
		}
		return total
	})
}

func twoTextsFunc(test func(a, b string) (bool, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "first", Type: cty.String}, {Name: "second", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			holds, err := test(args[0].AsString(), args[1].AsString())
			return cty.BoolVal(holds), err
		},
	})
}

func textTestFunc(test func(text, part string) bool) function.Function {
	return twoTextsFunc(func(text, part string) (bool, error) { return test(text, part), nil })
}

func matchesFunc() function.Function {
	// A check usually tries one pattern on every file, so compiled patterns are kept.
	// Their number is bounded, because a check may also build a new pattern from each file.
	const mostKept = 256
	var compiled sync.Map
	var kept atomic.Int64
	return twoTextsFunc(func(pattern, text string) (bool, error) {
		known, ok := compiled.Load(pattern)
		if !ok {
			fresh, err := regexp.Compile(pattern)
			if err != nil {
				return false, function.NewArgError(0, err)
			}
			if kept.Add(1)%mostKept == 0 {
				compiled.Clear()
			}
			known, _ = compiled.LoadOrStore(pattern, fresh)
		}
		return known.(*regexp.Regexp).MatchString(text), nil
	})
}

func allStrings(value cty.Value) (found []cty.Value) {
	for _, part := range cty.DeepValues(value) {
		if part.Type() == cty.String && !part.IsNull() {
			found = append(found, part)
		}
	}
	return found
}

func stringsFunc() function.Function {
	return knownFunc(1, cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
		return cty.TupleVal(allStrings(args[0])), nil
	})
}

func overlapsFunc() function.Function {
	return knownFunc(2, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(Overlaps(args[0], args[1], func(int) bool { return true })), nil
	})
}

// Overlaps is the function overlaps, for values that are wholly known. pay is as for [paths.Overlap].
func Overlaps(a, b cty.Value, pay func(work int) bool) bool {
	return paths.Overlap(appendGlobs(nil, a), appendGlobs(nil, b), pay)
}

func appendGlobs(globs []string, value cty.Value) []string {
	switch {
	case value.IsNull():
	case value.Type() == cty.String:
		return append(globs, strings.TrimSpace(value.AsString()))
	case value.CanIterateElements():
		for _, element := range value.Elements() {
			globs = appendGlobs(globs, element)
		}
	}
	return globs
}
