package state

import "slices"

// Withholding returns the spec with these items withheld for their hidden text, in place of any others.
func (s Spec) Withholding(addresses []string) Spec {
	s.Withheld = append([]string{}, addresses...)
	return s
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
