package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/manifest"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/tree"
)

// leaveOut drops the files that would keep a copy from reaching every clone whole.
func (o *Opened) leaveOut() {
	files, fetched := o.Files, o.Pin.Commit+o.Pin.PluginCommit != ""
	// An author who writes for kit is told to rename a file. Other content is taken as it is.
	foreign := files.File(manifest.FileName) == nil
	o.Diagnostics = slices.Clone(o.Diagnostics)
	o.Files = files.Without(func(f *tree.File) bool {
		var why string
		if err := paths.Check(f.Path); err != nil && foreign {
			why = err.Error()
		} else if fetched && path.Base(f.Path) == ".gitignore" && ignoresAny(f, files.Sub(path.Dir(f.Path))) {
			why = "it would keep some of the kit's files out of your commits"
		}
		if why != "" {
			o.Diagnostics.Add(diag.Warnf("left out: %s", why).In(files.Show(f.Path)))
		}
		return why != ""
	})
}

// ignoresAny reports whether a .gitignore covers a file that its repository tracks all the same.
func ignoresAny(rules *tree.File, files *tree.Tree) bool {
	data, _ := rules.Read() // a file that cannot be read fails when it is hashed
	// places holds each file and folder by its last name, so that a rule is tried on few of them.
	places, isFolder := map[string][]string{}, map[string]bool{".": true}
	for _, f := range files.Files {
		places[path.Base(f.Path)] = append(places[path.Base(f.Path)], f.Path)
		for dir := path.Dir(f.Path); !isFolder[dir]; dir = path.Dir(dir) {
			isFolder[dir], places[path.Base(dir)] = true, append(places[path.Base(dir)], dir)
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
				if ignored[place] = true; negated {
					delete(ignored, place)
				}
			}
		}
	}
	return len(ignored) > 0
}
