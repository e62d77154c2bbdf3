package record

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/paths"
)

// Home is where a user's scope lay when something was stored.
type Home struct {
	// Path is the user's home, and State is $KIT_HOME.
	Path  string `json:"path"`
	State string `json:"state"`
}

// Setup is one way in which the user runs the clients, such as a shell with a second CLAUDE_CONFIG_DIR.
type Setup struct {
	// Variables holds the folder of each variable that moves a root, or "" if it is not set.
	Variables map[string]string `json:"variables"`
}

// Move leads from where a user's scope was to where it is. After a merge, it may have been in two places.
type Move struct {
	From []Home
	To   Home
}

// Happened reports whether any path changes.
func (m Move) Happened() bool {
	return slices.ContainsFunc(m.From, func(from Home) bool { return from != m.To })
}

// Path returns what a path has become. The innermost folder that holds it decides.
func (m Move) Path(name string) string {
	if paths.Confined(name) != nil {
		return name // to be refused as it is
	}
	moved, longest := name, 0
	follow := func(from, to string) {
		if len(from) > longest && paths.Within(name, from) {
			moved, longest = path.Join(to, strings.TrimPrefix(name+"/", from+"/")), len(from)
		}
	}
	for _, from := range m.From {
		follow(from.Path, m.To.Path)
		follow(from.State, m.To.State)
	}
	return moved
}

// Follow changes each path of the record to what it has become.
func (r *Record) Follow(m Move) {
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
