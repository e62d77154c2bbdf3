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
