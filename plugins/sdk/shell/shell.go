// Package shell quotes words for a POSIX shell, and tells which quote is open at the end of half a line.
package shell

import "strings"

// OpenQuote returns the innermost quote that is still open at the end of a line, or 0 if there is none.
// It asks no parser, since the line is unfinished and may be for another shell.
func OpenQuote(line string) rune {
	// open holds the quotes and brackets that have not been closed, on top of a zero. "$" stands for a quote after it.
	open := []byte{0}
	var documents []string
	for i := 0; i < len(line); i++ {
		c, top := line[i], open[len(open)-1]
		startsWord := i == 0 || strings.IndexByte(" \t\n;&|(", line[i-1]) >= 0
		switch {
		case c == '\\' && top != '\'':
			i++
		case closes(c, top):
			open = open[:len(open)-1]
		case top == '\'' || top == '$':
		case c == '`':
			open = append(open, c)
		case strings.HasPrefix(line[i:], "$("):
			open = append(open, '(')
			i++
		case top == '"':
		case strings.HasPrefix(line[i:], "$'"):
			open = append(open, '$')
			i++
		case c == '\'' || c == '"' || c == '(':
			open = append(open, c)
		case c == '#' && startsWord:
			i += strings.IndexByte(line[i:]+"\n", '\n') - 1
		case strings.HasPrefix(line[i:], "<<<"):
			i += 2
		case strings.HasPrefix(line[i:], "<<"):
			mark := strings.TrimLeft(line[i+2:], "- \t")
			mark = mark[:strings.IndexAny(mark+" ", " \t\n;&|<>)")]
			documents = append(documents, strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(mark))
		case c == '\n':
			i = len(line) - len(afterDocuments(line[i+1:], documents)) - 1
			documents = nil
		}
	}
	switch top := open[len(open)-1]; top {
	case '\'', '"':
		return rune(top)
	case '$':
		return '\''
	}
	return 0
}

func closes(c, opener byte) bool {
	switch opener {
	case '(':
		return c == ')'
	case '$':
		return c == '\''
	}
	return opener != 0 && c == opener
}

// afterDocuments returns what follows the here-documents with which a text starts.
func afterDocuments(text string, marks []string) string {
	for _, mark := range marks {
		for text != "" {
			var line string
			line, text, _ = strings.Cut(text, "\n")
			if strings.TrimSpace(line) == mark {
				break
			}
		}
	}
	return text
}
