package record

import "github.com/kit/kit/core/workspace"

// Setup is one way in which the user runs the clients, such as a shell with a second CLAUDE_CONFIG_DIR.
type Setup struct {
	// Variables holds the folder of each variable that moves a root, or "" if it is not set.
	Variables map[string]string `json:"variables"`
}

// Follow changes each path of the record to what it has become.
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

// Paths lists the files that hold output.
func (r *Record) Paths() []string {
	files := make([]string, 0, len(r.Files)+len(r.Shared))
	for _, f := range r.Files {
		files = append(files, f.Path)
	}
	for _, f := range r.Shared {
		files = append(files, f.Path)
	}
	return files
}
