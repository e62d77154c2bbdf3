package record

import "github.com/kit/kit/core/workspace"

// Follow changes each path of the record to where it is after a move of the user's home.
func (r *Record) Follow(m workspace.Move) {
	if !m.Happened() {
		return
	}
	follow := func(name *string) { *name = m.Path(*name) }
	for _, folders := range [][]Folder{r.Roots, r.Existing, r.Folders} {
		for i := range folders {
			follow(&folders[i].Path)
		}
	}
	for i := range r.Files {
		follow(&r.Files[i].Path)
	}
	for i := range r.Shared {
		follow(&r.Shared[i].Path)
	}
	for i := range r.Parts {
		follow(&r.Parts[i].Path)
	}
	for _, setup := range r.Setups {
		for variable, dir := range setup.Variables {
			follow(&dir)
			setup.Variables[variable] = dir
		}
	}
}
