package content

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kit/kit/plugins/sdk/markdown"
)

// WithoutCode returns a line of Markdown with a space in place of each code span and comment.
func WithoutCode(line string) string {
	if !strings.ContainsAny(line, "`<") {
		return line
	}
	var prose strings.Builder
	done := 0
	for _, span := range markdown.Spans(line) {
		prose.WriteString(line[done:span.Start] + " ")
		done = span.End
	}
	return comment().ReplaceAllLiteralString(prose.String()+line[done:], " ")
}

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("<!--.*?-->") })
