package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
)

// Home is where a user's scope lay when something was stored.
type Home struct {
	// Path is the user's home, and State is $KIT_HOME.
	Path  string `json:"path"`
	State string `json:"state"`
}

// Move says where a user's scope was, and where it is now. After a merge, it may have been in two places.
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
		return name // The caller refuses such a path, so it must not be changed into a valid one.
	}
	moved, longest := name, 0
	follow := func(from, to string) {
		if len(from) > longest && paths.Within(name, from) {
			moved = path.Join(to, strings.TrimPrefix(name+"/", from+"/"))
			longest = len(from)
		}
	}
	for _, from := range m.From {
		follow(from.Path, m.To.Path)
		follow(from.State, m.To.State)
	}
	return moved
}

// Home returns where the user's scope lies now. For a project it is zero.
func (w *Workspace) Home() Home {
	if w.Scope != sdk.ScopeUser {
		return Home{}
	}
	return Home{Path: w.UserHome, State: w.State}
}
