package markdown

import "strings"

// Heading returns the title and the level of a line that starts with "#". The level is 0 if the line is no heading.
func Heading(line string) (title string, level int) {
	marked := strings.TrimLeft(line, " ")
	title = strings.TrimLeft(marked, "#")
	level = len(marked) - len(title)
	if level == 0 || level > 6 || len(line)-len(marked) > 3 || title != "" && title[0] != ' ' && title[0] != '\t' {
		return "", 0
	}
	if bare := strings.TrimRight(strings.TrimRight(title, " \t"), "#"); strings.HasSuffix(bare, " ") {
		title = bare
	}
	return strings.TrimSpace(title), level
}

// HasHeading reports whether a text has such a heading outside its code.
func HasHeading(text, title string, level int) bool {
	var scanner Scanner
	for line := range strings.Lines(text) {
		isCode := scanner.Read(line).Fenced()
		if found, at := Heading(strings.TrimRight(line, "\r\n")); !isCode && found == title && at == level {
			return true
		}
	}
	return false
}
