package tree

import "errors"

// Changes holds new versions of files, by their paths. A nil file is removed.
type Changes map[string]*File

// Changed returns the tree with some changes made.
func (t *Tree) Changed(changes Changes) *Tree {
	if len(changes) == 0 {
		return t
	}
	var added []*File
	for _, f := range changes {
		if f != nil {
			added = append(added, f)
		}
	}
	isChanged := func(f *File) bool {
		_, listed := changes[f.Path]
		return listed
	}
	return t.Without(isChanged).With(added...)
}

// ChangesTo returns what it takes to turn the tree into another.
func (t *Tree) ChangesTo(other *Tree) (Changes, error) {
	changes := Changes{}
	for _, f := range t.Files {
		changes[f.Path] = nil
	}
	for _, f := range other.Files {
		changes[f.Path] = f
		old := t.File(f.Path)
		if old == nil {
			continue
		}
		before, beforeErr := old.Sum()
		after, afterErr := f.Sum()
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		if before == after {
			delete(changes, f.Path)
		}
	}
	return changes, nil
}
