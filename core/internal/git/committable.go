package git

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
)

// Committable leaves out each .gitignore and .gitattributes that would keep some of the tree's files, or their
// content, out of the user's commits.
func Committable(files *tree.Tree) (_ *tree.Tree, diags diag.List) {
	kept := files.Without(func(f *tree.File) bool {
		var harms bool
		switch path.Base(f.Path) {
		case ".gitignore":
			harms = ignoresAny(f, files.Sub(path.Dir(f.Path)))
		case ".gitattributes":
			data, _ := f.Read() // a file that cannot be read fails when it is hashed
			harms = bytes.Contains(data, []byte("filter="))
		}
		if harms {
			warning := diag.Warnf("left out: it would keep some of the kit's files out of your commits")
			diags.Add(warning.In(files.Show(f.Path)))
		}
		return harms
	})
	return kept, diags
}

// WithoutConversions leaves out each .gitattributes by which git would change some other file of the tree in a commit
// or a clone. Such a file overrides the rules of the folders above it. One below the top may be a template that
// someone will miss, so it gets a warning.
func WithoutConversions(files *tree.Tree) (_ *tree.Tree, warnings diag.List) {
	kept := files.Without(func(f *tree.File) bool {
		if path.Base(f.Path) != ".gitattributes" || !convertsAny(f, files.Sub(path.Dir(f.Path))) {
			return false
		}
		if path.Dir(f.Path) != "." {
			warnings.Add(diag.Warnf("left out: git would change the kit's files by it").In(files.Show(f.Path)))
		}
		return true
	})
	return kept, warnings
}

func convertsAny(rules *tree.File, files *tree.Tree) bool {
	data, _ := rules.Read() // a file that cannot be read fails when it is hashed
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0][0] == '#' || !slices.ContainsFunc(words[1:], converts) {
			continue
		}
		pattern := words[0]
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		isCovered := func(f *tree.File) bool {
			return f.Path != ".gitattributes" && doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), f.Path)
		}
		// A pattern in quotes has a syntax of its own.
		if words[0][0] == '"' || slices.ContainsFunc(files.Files, isCovered) {
			return true
		}
	}
	return false
}

// converts reports whether an attribute lets git change a file's bytes. "!text" leaves that to the user's settings.
func converts(attribute string) bool {
	name, _, _ := strings.Cut(attribute, "=")
	return slices.Contains([]string{"text", "!text", "eol", "crlf", "ident", "working-tree-encoding"}, name)
}

// ignoresAny reports whether a .gitignore covers a file that its repository tracks all the same.
func ignoresAny(rules *tree.File, files *tree.Tree) bool {
	data, _ := rules.Read() // a file that cannot be read fails when it is hashed
	// places holds each file and folder by its last name, so that a rule is tried on few of them.
	places, isFolder := map[string][]string{}, map[string]bool{".": true}
	for _, f := range files.Files {
		places[path.Base(f.Path)] = append(places[path.Base(f.Path)], f.Path)
		for dir := path.Dir(f.Path); !isFolder[dir]; dir = path.Dir(dir) {
			isFolder[dir] = true
			places[path.Base(dir)] = append(places[path.Base(dir)], dir)
		}
	}
	ignored := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		rule, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		rule, onlyFolders := strings.CutSuffix(rule, "/")
		if rule == "" || rule[0] == '#' {
			continue
		}
		if !strings.Contains(rule, "/") {
			rule = "**/" + rule
		}
		last := path.Base(rule)
		candidates := slices.Clone(places[last])
		if strings.ContainsAny(last, `*?[\`) {
			for name, list := range places {
				if matched, _ := path.Match(last, name); matched {
					candidates = append(candidates, list...)
				}
			}
		}
		for _, place := range candidates {
			if (isFolder[place] || !onlyFolders) && doublestar.MatchUnvalidated(strings.TrimPrefix(rule, "/"), place) {
				if negated {
					delete(ignored, place)
				} else {
					ignored[place] = true
				}
			}
		}
	}
	return len(ignored) > 0
}
