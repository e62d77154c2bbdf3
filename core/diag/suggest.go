package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the known name that the given one is probably a misspelling of, or "".
func Nearest(name string, known []string) string {
	// A longer name may have more mistakes, up to three.
	best := ""
	limit := min(3, len(name)/3+1) + 1
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		distance := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
		if len(name) >= 3 && strings.HasPrefix(candidate, name) {
			distance = min(distance, 2)
		}
		if distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}

// Suggest sets the fix for an unknown name: the nearest known one, or else the choices.
func (d Diagnostic) Suggest(name string, known []string) Diagnostic {
	const maxChoices = 12
	switch nearest := Nearest(name, known); {
	case nearest != "":
		d.Fix = fmt.Sprintf("Did you mean %q?", nearest)
	case len(known) > 0 && len(known) <= maxChoices:
		d.Fix = fmt.Sprintf("Use one of: %s.", strings.Join(slices.Sorted(slices.Values(known)), ", "))
	}
	return d
}
