package state

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// mergeSpec takes each setting of a kit from the side that changed it. They disagree if both changed one.
func mergeSpec(base, ours, theirs Spec) (merged Spec, agreed bool) {
	// These settings only make sense together.
	sameOrigin := func(a, b Spec) bool {
		return a.Source == b.Source && a.Version == b.Version && a.Ref == b.Ref &&
			a.Plugin == b.Plugin && a.Link == b.Link && a.Whole == b.Whole && a.InPlace == b.InPlace
	}
	var agree [6]bool
	merged, agree[0] = pick(base, ours, theirs, sameOrigin)
	merged.NoExec, agree[1] = pick(base.NoExec, ours.NoExec, theirs.NoExec, equal)
	merged.Only, agree[2] = pick(base.Only, ours.Only, theirs.Only, slices.Equal)
	merged.Exclude, agree[3] = pick(base.Exclude, ours.Exclude, theirs.Exclude, slices.Equal)
	merged.Rename, agree[4] = pickEach(base.Rename, ours.Rename, theirs.Rename, equal)
	merged.Vars, agree[5] = pickEach(base.Vars, ours.Vars, theirs.Vars, sameValue)
	return merged, !slices.Contains(agree[:], false)
}

func equal[T comparable](a, b T) bool { return a == b }

// sameValue compares two values of a variable. The zero value stands for a variable that is not set.
func sameValue(a, b cty.Value) bool {
	if a.Type() == cty.NilType || b.Type() == cty.NilType {
		return a.Type() == cty.NilType && b.Type() == cty.NilType
	}
	return a.RawEquals(b)
}

// pick returns the value of the side that changed it.
func pick[T any](base, ours, theirs T, same func(T, T) bool) (value T, agreed bool) {
	if same(base, ours) {
		return theirs, true
	}
	return ours, same(base, theirs) || same(ours, theirs)
}

// pickEach is pick for each key of a map.
func pickEach[T any](base, ours, theirs map[string]T, same func(T, T) bool) (merged map[string]T, agreed bool) {
	merged = map[string]T{}
	maps.Copy(merged, ours)
	maps.Copy(merged, theirs)
	var absent T
	for key := range merged {
		value, agreed := pick(base[key], ours[key], theirs[key], same)
		if !agreed {
			return nil, false
		}
		merged[key] = value
		if same(value, absent) {
			delete(merged, key)
		}
	}
	return merged, true
}

// mergeNames returns the sorted names of both sides, without those that either side removed.
func mergeNames(base, ours, theirs []string) []string {
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours, theirs))))
	return slices.DeleteFunc(names, func(name string) bool {
		inBoth := slices.Contains(ours, name) && slices.Contains(theirs, name)
		return slices.Contains(base, name) && !inBoth
	})
}
