package projector

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// Globs returns the rule's patterns with braces expanded, for clients that split a list at commas.
func Globs(rule sdk.Rule) []string {
	var globs []string
	for _, glob := range rule.Paths {
		globs = append(globs, toolrule.Alternatives(glob)...)
	}
	// Nested braces yield a pattern more than once.
	seen := map[string]bool{}
	return slices.DeleteFunc(globs, func(glob string) bool {
		again := seen[glob]
		seen[glob] = true
		return again
	})
}

// BareGlobs is [Globs] for a header that has no quotes. What would end a value there matches as any one character.
func BareGlobs(rule sdk.Rule) []string {
	globs := Globs(rule)
	for i, glob := range globs {
		globs[i] = strings.ReplaceAll(strings.ReplaceAll(glob, ",", "?"), "---", "-?-")
	}
	return globs
}
