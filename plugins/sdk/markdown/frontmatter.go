package markdown

import "strings"

// WithFrontmatter returns a Markdown file. Each line of the frontmatter must end with a line break.
func WithFrontmatter(frontmatter, body string) []byte {
	return []byte("---\n" + frontmatter + "---\n" + body)
}

// CutFrontmatter undoes [WithFrontmatter]. It is as strict as the strictest client: the text starts with a line
// of three hyphens. isOpened is false if it does not, and isClosed is false if no second such line follows.
func CutFrontmatter(text string) (frontmatter, body string, isOpened, isClosed bool) {
	rest, isOpened := strings.CutPrefix(text, "---\n")
	if !isOpened {
		return "", text, false, false
	}
	frontmatter, body, isClosed = strings.Cut("\n"+rest, "\n---\n")
	return frontmatter, body, true, isClosed
}
