package state

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

type setting struct {
	name string
	// value is cty.NilVal for a setting that is left out.
	value cty.Value
}

func (s Spec) settings() []setting {
	when := func(set bool, value cty.Value) cty.Value {
		if !set {
			return cty.NilVal
		}
		return value
	}
	renames := map[string]cty.Value{}
	for address, name := range s.Rename {
		renames[address] = cty.StringVal(name)
	}
	return []setting{
		{"source", when(!s.InPlace, cty.StringVal(s.Source))},
		{"in_place", when(s.InPlace, cty.True)},
		{"version", when(s.Version != "", cty.StringVal(s.Version))},
		{"ref", when(s.Ref != "", cty.StringVal(s.Ref))},
		{"plugin", when(s.Plugin != "", cty.StringVal(s.Plugin))},
		{"link", when(s.Link && !s.InPlace, cty.True)},
		{"whole", when(s.Whole, cty.True)},
		{"no_exec", when(s.NoExec, cty.True)},
		{"only", when(len(s.Only) > 0, textList(s.Only))},
		{"exclude", when(len(s.Exclude) > 0, textList(s.Exclude))},
		{"rename", when(len(renames) > 0, cty.ObjectVal(renames))},
		{"vars", when(len(s.Vars) > 0, cty.ObjectVal(s.Vars))},
	}
}

func textList(texts []string) cty.Value {
	values := make([]cty.Value, len(texts))
	for i, text := range texts {
		values[i] = cty.StringVal(text)
	}
	return cty.TupleVal(values)
}

// SameSettings reports whether two specs would be written alike.
func (s Spec) SameSettings(other Spec) bool {
	same := func(a, b setting) bool { return sameSetting(a.value, b.value) }
	return s.Source == other.Source && slices.EqualFunc(s.settings(), other.settings(), same)
}

// sameSetting reports whether two values of a setting are equal. The order of a list does not count.
func sameSetting(a, b cty.Value) bool {
	if a == cty.NilVal || b == cty.NilVal {
		return a.Type() == cty.NilType && b.Type() == cty.NilType
	}
	if !a.Type().IsTupleType() || !b.Type().IsTupleType() {
		return a.RawEquals(b)
	}
	within := func(some, all []cty.Value) bool {
		return !slices.ContainsFunc(some, func(v cty.Value) bool { return !slices.ContainsFunc(all, v.RawEquals) })
	}
	return within(a.AsValueSlice(), b.AsValueSlice()) && within(b.AsValueSlice(), a.AsValueSlice())
}
