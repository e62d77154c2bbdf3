// Package codetext reads source code of any language as far as is needed to tell a change of its meaning from the work
// of a formatter. It leaves out white space, commas, semicolons and parentheses, and the order of imports.
package codetext

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/textmerge"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Text is a file without its layout.
type Text struct {
	// Lines has those that hold code, other than imports.
	Lines []Line
	// Imports has the words of the imports, sorted.
	Imports []string
	// Comments has the words of the comments.
	Comments []string
}

// Line is one line of code. A string of several lines belongs to the one on which it starts.
type Line struct {
	Number int
	// Written is the line as it stands in the file.
	Written string
	Words   []string
	Indent  int
	// Depth is how many brackets are open where the line starts, and Opens how many more are where it ends.
	Depth, Opens int
}

// longest is the size from which a file is compared only byte by byte.
const longest = 2 << 20

// Read never fails. A file that is binary or very long is one word.
func Read(name string, content []byte) *Text {
	if len(content) > longest || bytes.IndexByte(content, 0) >= 0 {
		return &Text{Lines: []Line{{Number: 1, Written: "(binary or very long)", Words: []string{digest.Of(content)}}}}
	}
	source := strings.ReplaceAll(string(textcodec.Decode(content)), "\r\n", "\n")
	syntax := syntaxOf(name)
	t := scan(source, syntax)
	if syntax.hasImports {
		t.takeOutImports()
	}
	if syntax.indentCounts {
		t.markLevels()
	}
	return t
}

// syntax is what the reading needs to know of a language.
type syntax struct {
	slashComments, hashComments, backticks, tripleQuotes bool
	hasImports, indentCounts                             bool
	// isProse means that only letters and digits count.
	isProse bool
}

func syntaxOf(name string) syntax {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte":
		return syntax{slashComments: true, backticks: true, hasImports: true}
	case ".java", ".kt", ".scala", ".swift", ".dart", ".rs", ".cs", ".c", ".h", ".cc", ".cpp", ".hpp", ".php":
		return syntax{slashComments: true, hasImports: true}
	case ".py", ".pyi":
		return syntax{hashComments: true, tripleQuotes: true, hasImports: true, indentCounts: true}
	case ".yaml", ".yml":
		return syntax{hashComments: true, indentCounts: true}
	case ".sh", ".bash", ".bats", ".rb", ".pl", ".toml", ".ini", ".cfg", ".mk", ".hcl", ".ex", ".exs":
		return syntax{hashComments: true}
	case ".md", ".mdx":
		return syntax{isProse: true}
	}
	return syntax{}
}

// IsCode reports whether a file is in a programming language.
func IsCode(name string) bool {
	isData := slices.Contains([]string{".yaml", ".yml", ".toml", ".ini", ".cfg"}, path.Ext(name))
	s := syntaxOf(name)
	return (s.slashComments || s.hashComments) && !isData
}

// takeOutImports moves the words of each import from the lines to the list of imports.
func (t *Text) takeOutImports() {
	var code []Line
	for rest := t.Lines; len(rest) > 0; {
		length := 1
		for length < len(rest) && rest[length].Depth > rest[0].Depth {
			length++
		}
		words := wordsOf(rest[:length])
		if rest[0].Depth > 0 || !isImport(words) {
			code = append(code, rest[:length]...)
		} else {
			t.Imports = append(t.Imports, words...)
		}
		rest = rest[length:]
	}
	slices.Sort(t.Imports)
	t.Lines, t.Imports = code, slices.Compact(t.Imports)
}

func isImport(words []string) bool {
	last := len(words) - 1
	switch {
	case last < 1:
		return false
	case words[0] == "import" || words[0] == "use" || words[0] == "using":
		return words[1] != "." || len(words) == 3
	case words[0] == "from":
		return slices.Contains(words, "import")
	}
	return last > 3 && words[last-2] == "=" && words[last-1] == "require"
}

// markLevels starts each statement with a word for how deep it is nested, whatever the width of an indent.
func (t *Text) markLevels() {
	var indents []int
	for i := range t.Lines {
		line := &t.Lines[i]
		if line.Depth > 0 {
			continue
		}
		for len(indents) > 0 && indents[len(indents)-1] >= line.Indent {
			indents = indents[:len(indents)-1]
		}
		indents = append(indents, line.Indent)
		line.Words = slices.Insert(line.Words, 0, levelMark+strconv.Itoa(len(indents)))
	}
}

const levelMark = "\t"

// Code returns the line's words with a space around each. A string is only its opening quote.
func (l Line) Code() string {
	code := " "
	for _, word := range l.Words {
		switch {
		case strings.HasPrefix(word, levelMark):
		case strings.HasPrefix(word, `"`):
			code += `" `
		default:
			code += word + " "
		}
	}
	return code
}

func wordsOf(lines []Line) (words []string) {
	for _, line := range lines {
		words = append(words, line.Words...)
	}
	return words
}

// Difference returns a digest of the code that one text has in place of another's, or "" if they have the same.
// It does not depend on where that code is, so it outlasts other people's changes to the file.
func Difference(from, to *Text) string {
	return digestOfChanges([2][]string{wordsOf(from.Lines), wordsOf(to.Lines)}, [2][]string{from.Imports, to.Imports})
}

// WholeDifference is [Difference] with the comments too.
func WholeDifference(from, to *Text) string {
	if comments := digestOfChanges([2][]string{from.Comments, to.Comments}); comments != "" {
		return digest.Exact([]byte(Difference(from, to) + comments))
	}
	return Difference(from, to)
}

func digestOfChanges(pairs ...[2][]string) string {
	var changes []string
	for _, pair := range pairs {
		for _, change := range textmerge.Diff(pair[0], pair[1]) {
			// The words are sorted, since a change among repeated words can be placed in several ways.
			removed := slices.Sorted(slices.Values(pair[0][change.Start:change.End]))
			added := slices.Sorted(slices.Values(change.New))
			changes = append(changes, strings.Join(removed, "\x00"), strings.Join(added, "\x00"))
		}
	}
	if changes == nil {
		return ""
	}
	return digest.Exact([]byte(strings.Join(changes, "\x01")))
}

// Digest is the same for two texts that differ only in their layout.
func (t *Text) Digest() string {
	return digest.Exact([]byte(strings.Join(slices.Concat(wordsOf(t.Lines), t.Imports, t.Comments), "\x00")))
}
