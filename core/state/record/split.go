package record

import (
	"path"
	"slices"
)

// A project and its personal layer have a record each. What follows lets one take account of the other.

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

// Owns returns the tests, for [Record.Split], of whether this record has output in the place of a file or a part.
func (r *Record) Owns() (func(File) bool, func(Part) bool) {
	whole, shared, parts := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range r.Files {
		whole[f.Path] = true
	}
	for _, p := range r.Parts {
		shared[p.Path], parts[p.Place()] = true, true
	}
	return func(f File) bool { return whole[f.Path] || shared[f.Path] },
		func(p Part) bool { return whole[p.Path] || parts[p.Place()] }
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

// Inheriting returns the record with the folders, files and containers that another has made, where it has no output
// yet and is to get the wanted. Whichever of the two leaves such a place last then removes it.
func (r *Record) Inheriting(other, wanted *Record) *Record {
	made := &Record{}
	had, needs := r.foldersInUse(), wanted.foldersInUse()
	for _, folder := range other.Folders {
		if needs[folder.Path] && !had[folder.Path] {
			made.Folders = append(made.Folders, folder)
		}
	}
	for _, file := range other.Shared {
		isSame := func(f Shared) bool { return f.Path == file.Path }
		if slices.ContainsFunc(wanted.Shared, isSame) && !slices.ContainsFunc(r.Shared, isSame) {
			made.Shared = append(made.Shared, file)
		}
	}
	return r.With(made)
}
