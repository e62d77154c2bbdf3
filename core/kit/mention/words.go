package mention

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// word is a run of the characters that paths are made of.
type word struct {
	text string
	// anchored means that it goes on from a variable for a folder, as in ${ROOT}/file.
	anchored bool
	// marked means that quotes or the words around it show it to be a name.
	marked bool
}

func inPath(c byte) bool {
	isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
	return isLetter || c >= '-' && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// words yields those words of a text that may name a file or a folder.
func words(text string, isCode bool) iter.Seq[word] {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, "/"), "%20", " ")
	return func(yield func(word) bool) {
		for line := range strings.Lines(text) {
			takesAll := isCode && !isComment(line)
			for end := 0; end < len(line); end++ {
				start, isPath := end, false
				for ; end < len(line) && inPath(line[end]); end++ {
					isPath = isPath || line[end] == '/' || line[end] == '.' && end+1 < len(line) && inPath(line[end+1])
				}
				if start == end {
					continue
				}
				marked := isMarked(line[:start], line[end:])
				if !isPath && !marked && !takesAll {
					continue
				}
				w := newWord(line[:start], line[start:end], line[end:])
				w.marked = marked
				if w.text != "" && !yield(w) {
					return
				}
			}
		}
	}
}

func newWord(before, text, after string) word {
	// The last part of "templates/${name}.md" or "data/part-*" is not known, so the folder is what is named.
	if slash := strings.LastIndexByte(text, '/'); slash >= 0 && after != "" && strings.Contains("$*{[%?", after[:1]) {
		text = text[:slash+1]
	}
	first, _, _ := strings.Cut(text, "/")
	variable := first
	if first == "" {
		variable = strings.TrimRight(before, `}"`)
	}
	isFolder := func(ending string) bool { return strings.HasSuffix(variable, ending) }
	anchored := first != text && (isFolder("ROOT") || isFolder("root") || isFolder("DIR") || isFolder("Path"))
	return word{text: strings.Trim(strings.TrimRight(text, "."), "/") + slashAfter(text), anchored: anchored}
}

// slashAfter keeps the sign that a word is a path, where the slashes at its ends are all that it has.
func slashAfter(text string) string {
	if inner := strings.Trim(text, "/."); inner != "" && strings.Contains(text, "/") && !strings.Contains(inner, "/") {
		return "/"
	}
	return ""
}

func isMarked(before, after string) bool {
	if before == "" {
		return false
	}
	switch before[len(before)-1] {
	case '"', '\'', '`':
		return true
	case ' ':
		return strings.HasSuffix(before, "cd ") || strings.HasSuffix(before, "-m ") ||
			strings.HasSuffix(before, "import ") || strings.HasPrefix(after, " import ") ||
			strings.HasPrefix(after, " folder") || strings.HasPrefix(after, " directory")
	}
	return false
}

func isComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ")
}
