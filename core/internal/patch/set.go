package patch

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
)

// Set holds the patches of one kit, by the path of the file that each changes.
type Set map[string]*Patch

// Paths lists the files that the patches change.
func (s Set) Paths() []string { return slices.Sorted(maps.Keys(s)) }

// Differing lists the files that two sets do not change in the same way.
func (s Set) Differing(other Set) []string {
	names := slices.Concat(s.Paths(), other.Paths())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return s[name].Diff() == other[name].Diff()
	})
}

// Sum is a digest of the patches. It is "" if there are none.
func (s Set) Sum() string {
	if len(s) == 0 {
		return ""
	}
	var all []byte
	for _, name := range s.Paths() {
		all = append(all, s[name].Diff()...)
	}
	return digest.Exact(all)
}

// Files returns a file for each patch, with the note that another set has for its path.
func (s Set) Files(notes Set) *tree.Tree {
	var files []*tree.File
	for name, p := range s {
		text := p.Diff()
		if noted := notes[name]; noted != nil {
			text = noted.Note + text
		}
		files = append(files, tree.NewFile(name+Suffix, []byte(text), false))
	}
	return tree.New("", files...)
}

// Between returns the patches that turn one tree into another.
func Between(from, to *tree.Tree) (Set, error) {
	s := Set{}
	for _, name := range slices.Concat(from.Paths(), to.Paths()) {
		if from.File(name) == to.File(name) || s[name] != nil {
			continue
		}
		p, err := Make(name, from.File(name), to.File(name))
		if err != nil {
			return nil, err
		}
		if p != nil {
			s[name] = p
		}
	}
	return s, nil
}

// Read returns the patches in some files. It reports every fault.
func Read(files *tree.Tree) (Set, error) {
	s := Set{}
	var faults diag.List
	for _, f := range files.Files {
		data, err := files.Read(f.Path, limit.File)
		if err == nil {
			err = s.add(files.Show(f.Path), data)
		}
		faults.Add(diag.From(err)...)
	}
	return s, faults.Err()
}

func (s Set) add(file string, data []byte) error {
	data, err := textfile.Decode(file, data)
	if err != nil {
		return err
	}
	if conflict.Marked(data) {
		return diag.Errorf("this patch has a merge conflict").In(file).
			WithFix("Run `kit install`, which joins the two sides if it can.")
	}
	diffs, note, err := gitdiff.Parse(bytes.NewReader(data))
	if err == nil && len(diffs) == 0 {
		err = errors.New("it holds no diff")
	}
	for _, diff := range diffs {
		// In a diff that is not git's, the names still have the folders a and b before them.
		if !bytes.Contains(data, []byte("diff --git ")) {
			diff.OldName, diff.NewName = withoutSide(diff.OldName), withoutSide(diff.NewName)
		}
		p := &Patch{Path: cmp.Or(diff.NewName, diff.OldName), File: file, Note: note, diff: diff}
		err = cmp.Or(err, s.check(p))
		s[p.Path] = p
	}
	if err != nil {
		return diag.Errorf("this patch cannot be read: %s", strings.TrimPrefix(err.Error(), "gitdiff: ")).In(file).
			WithFix("Mend it or delete it. To change a patch, edit the output and run `kit adopt`.")
	}
	return nil
}

func withoutSide(name string) string {
	if side, rest, _ := strings.Cut(name, "/"); side == "a" || side == "b" {
		return rest
	}
	return name
}

// check returns the reason why a patch cannot join the set, or nil.
func (s Set) check(p *Patch) error {
	isLiteral := func(f *gitdiff.BinaryFragment) bool { return f != nil && f.Method == gitdiff.BinaryPatchLiteral }
	d := p.diff
	switch err := paths.Check(p.Path); {
	case err != nil:
		return errors.New("the path " + p.Path + " is not allowed: " + err.Error())
	case slices.ContainsFunc(strings.Split(p.Path, "/"), tree.Excluded):
		return errors.New("no kit can have the file " + p.Path)
	case s[p.Path] != nil:
		return errors.New(s[p.Path].File + " changes " + p.Path + " too")
	case !d.IsNew && !d.IsDelete && d.OldName != d.NewName:
		return errors.New("it renames or copies a file, where kit takes only a removal and an addition")
	case !d.IsNew && !d.IsDelete && d.NewMode != 0 && d.NewMode != d.OldMode:
		return errors.New("it changes a file's mode")
	case d.IsBinary && (!isLiteral(d.BinaryFragment) || !isLiteral(d.ReverseBinaryFragment)):
		return errors.New("it does not hold both versions of a binary file in full")
	}
	return nil
}
