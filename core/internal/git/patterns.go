package git

import (
	"strings"
	"sync"
)

// IgnorePattern returns the line of an ignore file that matches just one path under that file's folder.
// A path that ends in a slash is a folder.
func IgnorePattern(name string) string {
	pattern := "/" + escapeGlob(name)
	if rest, endsInSpace := strings.CutSuffix(pattern, " "); endsInSpace {
		return rest + `\ `
	}
	return pattern
}

// AttributesPattern is [IgnorePattern] for a .gitattributes, where a space would end the pattern.
func AttributesPattern(name string) string {
	pattern := "/" + strings.ReplaceAll(escapeGlob(name), " ", "[[:space:]]")
	if strings.HasSuffix(name, "/") {
		return pattern + "**"
	}
	return pattern
}

// escapeGlob also keeps a name on one line, whatever it holds.
func escapeGlob(name string) string { return globEscapes().Replace(name) }

var globEscapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?", "\t", "?")
})
