// Package tree is the set of files of one kit, wherever they are stored. Links
// are resolved and limits are checked when it is scanned, so its users see plain files.
package tree

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/parallel"
)

// Tree is a sorted set of files.
type Tree struct {
	// Label is the folder as the user knows it, for diagnostics.
	Label string
	// Name is the folder's own name, which content without a manifest takes for its id.
	Name  string
	Files []*File
	// LeftOut has a warning for each private file or value that is not in the tree.
	// A tree that is made of this one does not have them.
	LeftOut diag.List
}

// New returns a tree of the given files. Of two at one path, the later wins.
func New(label string, files ...*File) *Tree {
	byPath := make(map[string]*File, len(files))
	for _, f := range files {
		byPath[f.Path] = f
	}
	return &Tree{Label: label, Files: slices.SortedFunc(maps.Values(byPath), comparePaths)}
}

func comparePaths(a, b *File) int { return cmp.Compare(a.Path, b.Path) }

// With returns the tree with files added or replaced.
func (t *Tree) With(files ...*File) *Tree {
	with := New(t.Label, slices.Concat(t.Files, files)...)
	with.Name = t.Name
	return with
}

// Sub returns a folder as a tree of its own.
func (t *Tree) Sub(dir string) *Tree {
	if dir == "." {
		return t
	}
	sub := &Tree{Label: t.Show(dir), Name: path.Base(dir)}
	for _, f := range t.Under(dir) {
		sub.Files = append(sub.Files, f.At(f.Path[len(dir)+1:]))
	}
	return sub
}

// Without returns the tree less the files that drop picks.
func (t *Tree) Without(drop func(*File) bool) *Tree {
	return &Tree{Label: t.Label, Name: t.Name, Files: slices.DeleteFunc(slices.Clone(t.Files), drop)}
}

func (t *Tree) search(name string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, name, func(f *File, name string) int { return cmp.Compare(f.Path, name) })
}

// File returns the file at name, or nil.
func (t *Tree) File(name string) *File {
	if i, ok := t.search(name); ok {
		return t.Files[i]
	}
	return nil
}

// Under returns the files at any depth below dir.
func (t *Tree) Under(dir string) []*File {
	if dir == "." {
		return t.Files
	}
	from, _ := t.search(dir + "/")
	to, _ := t.search(dir + "0") // "0" is the character after "/"
	return t.Files[from:to:to]
}

// Paths lists every file's path.
func (t *Tree) Paths() []string {
	list := make([]string, len(t.Files))
	for i, f := range t.Files {
		list[i] = f.Path
	}
	return list
}

// Show returns a path of the tree as the user knows it.
func (t *Tree) Show(name string) string { return path.Join(t.Label, name) }

// Read returns a file's bytes, unless it is missing or past the limit.
func (t *Tree) Read(name string, most limit.Size) ([]byte, error) {
	f := t.File(name)
	if f == nil {
		return nil, diag.Errorf("%s does not exist", t.Show(name)).Suggest(name, t.Paths())
	}
	if err := most.Check(t.Show(name), f.Size); err != nil {
		return nil, err
	}
	return f.Read()
}

// Quote adds snippets to the diagnostics that point into the tree.
func (t *Tree) Quote(diags diag.List) diag.List {
	return diags.Quote(func(file string) ([]byte, error) {
		return t.Read(strings.TrimPrefix(file, path.Clean(t.Label)+"/"), limit.Item)
	})
}

// Sum returns a digest of all paths and content. Modes and the line ends of text do not count.
func (t *Tree) Sum() (string, error) {
	sums, err := parallel.Map(t.Files, (*File).Sum)
	if err != nil {
		return "", err
	}
	var listing []byte
	for i, f := range t.Files {
		listing = append(listing, sums[i]...)
		listing = append(listing, f.Path...)
		listing = append(listing, 0)
	}
	return "sha256:" + digest.Exact(listing), nil
}
