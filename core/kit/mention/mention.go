// Package mention finds the files and folders of a kit that a text names. It parses no language, and takes
// whatever looks like a path or a module, so it finds too much rather than too little.
package mention

import (
	"path"
	"strings"

	"github.com/kit/kit/core/internal/tree"
)

// Mention is a file or a folder that a text names.
type Mention struct {
	Path string
	// Sure means that the text can hardly mean anything else, such as a file of the user's project.
	Sure bool
}

// Index knows the names in one tree.
type Index struct {
	files *tree.Tree
	// modules holds the code files by their path without the extension.
	modules map[string][]string
	// byName holds the files by the last word of their name, since a text is cut at each space.
	byName map[string][]string
	// names holds all that a mention can end with.
	names map[string]bool
}

// NewIndex indexes a tree.
func NewIndex(files *tree.Tree) *Index {
	x := &Index{files: files, modules: map[string][]string{}, byName: map[string][]string{}, names: map[string]bool{}}
	for _, f := range files.Files {
		name := lastWord(f.Path)
		x.byName[name] = append(x.byName[name], f.Path)
		x.names[name] = true
		if IsCode(f) || path.Ext(name) == ".json" {
			x.modules[stem(f.Path)] = append(x.modules[stem(f.Path)], f.Path)
			x.names[stem(name)] = true
		}
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			x.names[path.Base(dir)] = true
		}
	}
	return x
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func lastWord(name string) string {
	start := len(name)
	for start > 0 && inPath(name[start-1]) && name[start-1] != '/' {
		start--
	}
	return name[start:]
}

// In lists what the text of a file names. In code a bare word counts too, since it may be a module or a folder.
func (x *Index) In(file, text string, isCode bool) []Mention {
	s := search{Index: x, dir: path.Dir(file), isCode: isCode}
	seen := map[word]bool{}
	for w := range words(text, isCode) {
		if seen[w] {
			continue
		}
		seen[w] = true
		s.resolve(w)
		// Python, Java and Lua write a module's path with dots.
		if strings.Contains(w.text, ".") && !strings.Contains(w.text, "/") && (isCode || w.marked) {
			for module := strings.Trim(w.text, "."); module != ""; module = stem(module) {
				s.resolve(word{text: strings.ReplaceAll(module, ".", "/"), marked: true})
				if stem(module) == module {
					break
				}
			}
		}
	}
	return s.found
}

// search gathers the mentions in one file.
type search struct {
	*Index
	dir    string
	isCode bool
	found  []Mention
}

// resolve tries a word from the file's folder and from each above it. The start of the word may
// be a variable or the place of an installation, so it is also tried without its first parts.
func (s *search) resolve(w word) {
	name := path.Base(w.text)
	if !s.names[name] && !s.names[stem(name)] {
		return
	}
	before := len(s.found)
	isPath := strings.Contains(w.text, "/")
	for rest, isWhole := w.text, true; rest != "" && len(s.found) == before; isWhole = false {
		for dir := s.dir; ; dir = path.Dir(dir) {
			isNear := dir == s.dir || dir != "." || strings.Contains(strings.Trim(rest, "/"), "/")
			s.try(path.Join(dir, rest), w.anchored || isWhole && isNear, isPath || w.marked)
			if dir == "." {
				break
			}
		}
		if s.isCode && !strings.HasPrefix(rest, ".") {
			s.try(path.Join("src", rest), false, w.marked)
			s.try(path.Join("lib", rest), false, w.marked)
		}
		_, rest, _ = strings.Cut(rest, "/")
	}
	// A name that only a few files have is enough to find them, wherever they are.
	const few = 3
	if namesakes := s.byName[name]; len(s.found) == before && path.Ext(name) != "" && len(namesakes) <= few {
		for _, file := range namesakes {
			s.found = append(s.found, Mention{Path: file, Sure: w.anchored})
		}
	}
}

// try notes what lies at a place. isName means that the word is plainly the name of something.
func (s *search) try(place string, sure, isName bool) {
	if place == "." {
		return
	}
	if s.files.File(place) != nil {
		s.found = append(s.found, Mention{place, sure})
		return
	}
	if len(s.files.Under(place)) > 0 && (isName || !IsForDevelopers(place)) {
		s.found = append(s.found, Mention{place, sure})
	}
	if !s.isCode && !isName {
		return
	}
	// TypeScript imports a file by the name that it has once it is compiled.
	for _, module := range []string{place, strings.TrimSuffix(place, ".js")} {
		for _, file := range s.modules[module] {
			s.found = append(s.found, Mention{file, sure && s.isCode})
		}
	}
}
