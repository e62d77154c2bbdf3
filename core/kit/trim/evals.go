package trim

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
)

// Evals returns a kit without the files that test it, which only its author runs.
// A folder of evals stays if the kit's other files name it, or if another item lies in it.
func Evals(whole *kit.Kit) *kit.Kit {
	spare := map[string]bool{}
	for _, e := range evalsOf(whole) {
		if e.isNeeded(whole) {
			continue
		}
		for _, f := range e.files {
			spare[f.Source()] = true
		}
	}
	files := whole.Source.Without(func(f *tree.File) bool { return spare[f.Source()] })
	if len(files.Files) == len(whole.Source.Files) {
		return whole
	}
	trimmed, faults := kit.Load(files)
	if faults.HasErrors() || len(trimmed.Items) != len(whole.Items) || !slices.Equal(whole.Skipped, trimmed.Skipped) {
		return whole
	}
	trimmed.KeptFor = whole.KeptFor
	return trimmed
}

// evals is one file or folder of evals.
type evals struct {
	path  string
	files []*tree.File
	// readers are the files that may have a use for it.
	readers []*tree.File
}

// evalsOf lists the declared evals, the kit's own folder for them, and that of each skill.
func evalsOf(k *kit.Kit) (all []evals) {
	folder := manifest.KindOf(manifest.KindEval).Folder
	add := func(name string, readers []*tree.File) {
		files := k.Files.Under(name)
		if f := k.Files.File(name); f != nil {
			files = []*tree.File{f}
		}
		if len(files) > 0 {
			all = append(all, evals{path: name, files: files, readers: readers})
		}
	}
	add(folder, k.Files.Files)
	for _, item := range k.Items {
		switch {
		case item.Kind == manifest.KindEval && !paths.Within(item.Path, folder):
			add(item.Path, k.Files.Files)
		case manifest.KindOf(item.Kind).Form == manifest.SkillFolder && item.Path != ".":
			add(path.Join(item.Path, folder), k.Files.Under(item.Path))
		}
	}
	return all
}

func (e evals) isNeeded(k *kit.Kit) bool {
	var declarations [][]byte
	for _, item := range k.Items {
		if !paths.Within(item.Path, e.path) {
			continue
		}
		if item.Kind != manifest.KindEval {
			return true
		}
		declarations = append(declarations, []byte(`"`+item.Path+`"`))
	}
	for _, f := range e.readers {
		if paths.Within(f.Path, e.path) || strings.EqualFold(f.Path, "README.md") {
			continue
		}
		data, err := f.Read()
		if err != nil {
			return true
		}
		// To declare an eval is no use of it.
		for _, declaration := range declarations {
			if manifest.IsFile(f.Path) || path.Ext(f.Path) == ".json" {
				data = bytes.Replace(data, declaration, nil, 1)
			}
		}
		if namesPath(data, path.Base(e.path)) {
			return true
		}
	}
	return false
}

// namesPath reports whether a text has a name as a path does: beside a slash, or alone in quotes.
func namesPath(text []byte, name string) bool {
	return slices.ContainsFunc([]string{name + "/", "/" + name, `"` + name + `"`, "'" + name + "'"},
		func(spelling string) bool { return bytes.Contains(text, []byte(spelling)) })
}
