package record

import (
	"path"
	"slices"
)

// Kit owns output under up to three records in a project: the committed one, one for what git ignores in this clone,
// and the personal layer's. A plan works on them as one.

// With returns a record that also has the output of another. It keeps its own kits.
func (r *Record) With(other *Record) *Record {
	both := *r
	both.Folders = slices.Concat(r.Folders, other.Folders)
	both.Files = slices.Concat(r.Files, other.Files)
	both.Shared = slices.Concat(r.Shared, other.Shared)
	both.Parts = slices.Concat(r.Parts, other.Parts)
	return &both
}

// Split moves the files and the parts that two functions pick into a record of their own. A shared file is listed
// wherever it has a part. A folder goes along unless what stays lies in it too.
func (r *Record) Split(file func(File) bool, part func(Part) bool) (rest, picked *Record) {
	rest, picked = new(*r), &Record{}
	rest.Folders, rest.Files, rest.Shared, rest.Parts = nil, nil, nil, nil
	side := map[bool]*Record{false: rest, true: picked}
	for _, f := range r.Files {
		to := side[file(f)]
		to.Files = append(to.Files, f)
	}
	for _, p := range r.Parts {
		to := side[part(p)]
		to.Parts = append(to.Parts, p)
	}
	for _, to := range side {
		hasParts := map[string]bool{}
		for _, p := range to.Parts {
			hasParts[p.Path] = true
		}
		to.Shared = slices.DeleteFunc(slices.Clone(r.Shared), func(f Shared) bool { return !hasParts[f.Path] })
	}
	staying, leaving := rest.foldersInUse(), picked.foldersInUse()
	for _, folder := range r.Folders {
		to := side[leaving[folder.Path] && !staying[folder.Path]]
		to.Folders = append(to.Folders, folder)
	}
	return rest, picked
}

// SplitByPath is [Record.Split] for all that is in the files which a function picks.
func (r *Record) SplitByPath(picks func(path string) bool) (rest, picked *Record) {
	return r.Split(func(f File) bool { return picks(f.Path) }, func(p Part) bool { return picks(p.Path) })
}

func (r *Record) foldersInUse() map[string]bool {
	used := map[string]bool{".": true}
	for _, name := range r.Paths() {
		for dir := path.Dir(name); !used[dir]; dir = path.Dir(dir) {
			used[dir] = true
		}
	}
	return used
}

// PathSet holds the files that hold output.
func (r *Record) PathSet() map[string]bool {
	set := make(map[string]bool, len(r.Files)+len(r.Shared))
	for _, name := range r.Paths() {
		set[name] = true
	}
	return set
}
