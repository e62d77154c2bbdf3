package markdown

// WithFrontmatter returns a Markdown file. Each line of the frontmatter must end with a line break.
func WithFrontmatter(frontmatter, body string) []byte {
	return []byte("---\n" + frontmatter + "---\n" + body)
}
