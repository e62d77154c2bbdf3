// Package mention finds the files and folders of a kit that a text names. It parses no language, and takes
// whatever looks like a path, so it finds too much rather than too little.
package mention

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/clients"
)

// Mention is a file or a folder that a text names.
type Mention struct {
	Path string
	// Sure means that the text can hardly mean anything else, such as a file of the user's project.
	Sure bool
	// ByName means that no path leads there, and the file only has the name that the text gives.
	ByName bool
}

// RootVariables returns the names under which kit and the clients give a kit's folder. The caller must not change them.
var RootVariables = sync.OnceValue(func() []string {
	names := []string{"kit.root", kit.RootEnv}
	for _, client := range clients.All() {
		if client.Plugin != nil && client.Plugin.RootVariable != "" {
			names = append(names, client.Plugin.RootVariable)
		}
	}
	return names
})

// Index knows the names in one tree.
type Index struct {
	files *tree.Tree
	// byName holds the files by the last word of their name, since a text is cut at each space.
	byName map[string][]string
	// names holds all that a mention can end with.
	names map[string]bool
}

// NewIndex indexes a tree.
func NewIndex(files *tree.Tree) *Index {
	x := &Index{files: files, byName: map[string][]string{}, names: map[string]bool{}}
	for _, f := range files.Files {
		name := lastWord(f.Path)
		x.byName[name] = append(x.byName[name], f.Path)
		x.names[name] = true
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			x.names[path.Base(dir)] = true
		}
	}
	return x
}

func lastWord(name string) string {
	start := len(name)
	for start > 0 && inPath(name[start-1]) && name[start-1] != '/' {
		start--
	}
	return name[start:]
}

// In lists what the text of a file names.
func (x *Index) In(file, text string) (found []Mention) {
	seen := map[word]bool{}
	for w := range words(text) {
		if !seen[w] && x.names[path.Base(w.text)] {
			seen[w] = true
			found = append(found, x.resolve(path.Dir(file), w)...)
		}
	}
	return found
}

// resolve tries a word from a folder, and from each above it. The start of the word may
// be a variable or the place of an installation, so it is also tried without its first parts.
func (x *Index) resolve(from string, w word) (found []Mention) {
	for rest := w.text; rest != "" && found == nil; {
		for dir := range foldersFrom(from) {
			place := path.Join(dir, rest)
			if place != "." && len(Files(x.files, place)) > 0 {
				isNear := rest == w.text && (dir == from || dir != ".")
				found = append(found, Mention{Path: place, Sure: w.pointed || isNear})
			}
		}
		_, rest, _ = strings.Cut(rest, "/")
	}
	// A name that only a few files have is enough to find them, wherever they are.
	const few = 3
	if namesakes := x.byName[path.Base(w.text)]; found == nil && path.Ext(w.text) != "" && len(namesakes) <= few {
		for _, file := range namesakes {
			hasSpace := path.Base(file) != path.Base(w.text)
			found = append(found, Mention{Path: file, Sure: w.pointed || hasSpace, ByName: true})
		}
	}
	return found
}

// foldersFrom yields a folder, and then each above it.
func foldersFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." {
			dir = path.Dir(dir)
		}
	}
}

// word is a run of the characters that paths are made of, with a slash or a dot in it.
type word struct {
	text string
	// pointed means that it is the target of a link, starts with "../", or goes on from a variable for a folder.
	pointed bool
}

func inPath(c byte) bool {
	isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
	return isLetter || c >= '-' && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

func words(text string) iter.Seq[word] {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, "/"), "%20", " ")
	return func(yield func(word) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && inPath(text[end]) {
				end++
			}
			run := strings.TrimRight(text[start:end], ".")
			if strings.ContainsAny(run, "./") && !yield(newWord(text[:start], run, text[end:])) {
				return
			}
		}
	}
}

func newWord(before, text, after string) word {
	// The last part of "templates/${name}.md" or "data/part-*" is not known, so the folder is what is named.
	slash := strings.LastIndexByte(text, '/')
	if slash >= 0 && after != "" && strings.ContainsAny(after[:1], "$*{[%?<") {
		text = text[:slash+1]
	}
	variable, _, isPath := strings.Cut(text, "/")
	if variable == "" {
		variable = strings.TrimRight(before, `})"`)
	}
	variable = strings.ToLower(variable[max(0, len(variable)-len("dirname")):])
	isFolder := slices.ContainsFunc([]string{"root", "dir", "dirname", "path", "here", ".."}, func(ending string) bool {
		return strings.HasSuffix(variable, ending)
	})
	goesUp := strings.Contains(strings.ReplaceAll(text, "...", ""), "../")
	pointed := isPath && isFolder || strings.HasSuffix(before, "](") || goesUp
	return word{text: strings.Trim(text, "/"), pointed: pointed}
}
