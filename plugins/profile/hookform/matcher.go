package hookform

import (
	"slices"
	"strings"
)

// IsPattern reports whether a matcher is a regular expression, and not a list of names.
func IsPattern(matcher string) bool { return strings.ContainsAny(matcher, `\.+*?()[]{}^$`) }

// SplitMatcher returns the names in "A|B", a pattern as it is, and nil for a matcher that takes all.
func SplitMatcher(matcher string) []string {
	if slices.Contains([]string{"", "*", "**", ".*"}, strings.TrimSpace(matcher)) {
		return nil
	}
	if IsPattern(matcher) {
		return []string{matcher}
	}
	return strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
}
