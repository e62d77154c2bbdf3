package tree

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
