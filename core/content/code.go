package content

import (
	"regexp"
	"strings"
	"sync"
)

var codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("``.+?``|`[^`]+`|<!--.*?-->") })

// WithoutCode returns a line of Markdown with a space in place of each code span and comment.
func WithoutCode(line string) string {
	if !strings.ContainsAny(line, "`<") {
		return line
	}
	return codeSpan().ReplaceAllLiteralString(line, " ")
}
