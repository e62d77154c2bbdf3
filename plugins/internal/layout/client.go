// Package layout decides where items go. Clients read each other's folders, so
// the answer depends on all active adapters; each of them works out the same one.
package layout

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// Clients is a set of the clients that read shared places.
type Clients uint8

// The clients. The first one that can write a shared place does.
const (
	Codex Clients = 1 << iota
	Claude
	Gemini
	Copilot
	Cursor
	Windsurf
	Opencode
	Gencode
)

var names = [...]string{"codex-local", "claude-code", "gemini", "copilot", "cursor", "windsurf", "opencode", "gencode"}

// Name is the adapter name of the first client in the set.
func (c Clients) Name() string { return names[bits.TrailingZeros8(uint8(c))] }

// Has reports whether the two sets have a client in common.
func (c Clients) Has(other Clients) bool { return c&other != 0 }

// If returns c where the condition holds, and otherwise the empty set.
func (c Clients) If(condition bool) Clients {
	if condition {
		return c
	}
	return 0
}

// Named is the set of the adapters with these names.
func Named(adapters []string) Clients {
	var set Clients
	for i, name := range names {
		set |= Clients(1 << i).If(slices.Contains(adapters, name))
	}
	return set
}

// View is one adapter's view of a request.
type View struct {
	*sdk.Request
	// Self is the adapter's client, and Clients all active ones, itself included.
	Self, Clients Clients
}

// NewView returns the view that the adapter of self has of req.
func NewView(req *sdk.Request, self Clients) View {
	return View{Request: req, Self: self, Clients: self | Named(req.Others)}
}

// User reports whether the user's own configuration is being written.
func (v View) User() bool { return v.Scope == sdk.ScopeUser }

// Path picks the path for the scope.
func (v View) Path(project, user string) string {
	if v.User() {
		return user
	}
	return project
}

// Exists reports whether the user has a file, or a link, at a path that the adapter asked about.
func (v View) Exists(path string) bool { return v.Facts[path].Exists || v.Facts[path].Link != "" }

// Same reports whether two paths that were asked about lead to one file or folder.
func (v View) Same(a, b string) bool { return cmp.Or(v.Facts[a].Link, a) == cmp.Or(v.Facts[b].Link, b) }

// inUsualPlace reports whether a root is where other clients expect it.
func (v View) inUsualPlace(root string) bool { return !slices.Contains(v.Moved, root) }

// SharedRoot is the folder in the user's home that several clients take skills from.
func SharedRoot() sdk.Root { return sdk.Root{Name: "agents", Home: ".agents"} }
