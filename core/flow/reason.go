package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// IntendedReason returns the reason in routes that the given one is probably a mistake for, or "".
// Any other word may be a reason of its own, so only a near misspelling counts, or the name of the step
// that a reason leads to.
func IntendedReason(reason string, routes map[string]string) string {
	if _, mapped := routes[reason]; mapped || reason == DefaultReason {
		return ""
	}
	for _, known := range slices.Sorted(maps.Keys(routes)) {
		namesTarget := reason == routes[known] && reason != routes[DefaultReason]
		if namesTarget || misspells(reason, known) {
			return known
		}
	}
	return ""
}

// misspells reports whether typed is known with another case or separator, a letter more or less, or a letter moved.
func misspells(typed, known string) bool {
	const shortest = 6 // below this, one letter more makes another word
	a, b := normalize(typed), normalize(known)
	distance := levenshtein.Distance(a, b, levenshtein.NewParams().SubCost(2))
	near := distance == 1 || distance == 2 && slices.Equal(sortedLetters(a), sortedLetters(b))
	return distance == 0 || near && len(known) >= shortest
}

func normalize(reason string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(reason))
}

func sortedLetters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
