package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Slip returns the mapped reason that an unmapped one is a slip for, or "". Any other word may be a reason of its
// own, so this is strict: another case or separator, a letter more or less, two letters swapped, or the target's name.
func Slip(reason string, routes map[string]string) string {
	if _, mapped := routes[reason]; mapped || reason == DefaultReason {
		return ""
	}
	const shortest = 6 // below this, one letter more makes another word
	typed := bare(reason)
	for _, known := range slices.Sorted(maps.Keys(routes)) {
		distance := levenshtein.Distance(typed, bare(known), levenshtein.NewParams().SubCost(2))
		near := distance == 1 || distance == 2 && slices.Equal(letters(typed), letters(bare(known)))
		if distance == 0 || near && len(known) >= shortest || reason == routes[known] && reason != routes[DefaultReason] {
			return known
		}
	}
	return ""
}

func bare(reason string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(reason))
}

func letters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
