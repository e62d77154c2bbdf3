package state

import (
	"slices"

	"github.com/kit/kit/core/kit/hidden"
)

// Withholding returns the spec with these items withheld for their hidden text, in place of any others.
// They count as excluded, but they are stored in the lock, and never in the workspace file.
func (s Spec) Withholding(addresses []string) Spec {
	s.Exclude = slices.Concat(s.Excluded(), withoutDescription(addresses))
	s.Withheld = append([]string{}, addresses...)
	return s
}

// Excluded returns what the user has excluded.
func (s Spec) Excluded() []string {
	return s.Exclude[:len(s.Exclude)-len(withoutDescription(s.Withheld))]
}

func withoutDescription(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return address == hidden.Description })
}

// Withheld lists the withheld items of a kit. After a merge, it has those of both sides.
func (l *Lock) Withheld(id string) (addresses []string) {
	for i := range l.Kits {
		if l.Kits[i].ID == id {
			addresses = append(addresses, l.Kits[i].Withheld...)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Apply returns a spec with the items that the lock withholds, unless the command has settled them anew.
func (l *Lock) Apply(spec Spec) Spec {
	if addresses := l.Withheld(spec.ID); spec.Withheld == nil && addresses != nil {
		return spec.Withholding(addresses)
	}
	return spec
}
