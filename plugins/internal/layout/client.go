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

// If is c where the condition holds, and otherwise the empty set.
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

// Site is one adapter's view of a request.
type Site struct {
	*sdk.Request
	// Self is the adapter's client, and Clients all active ones, itself included.
	Self, Clients Clients
}

// At returns the view that the adapter of self has of req.
func At(req *sdk.Request, self Clients) Site {
	return Site{Request: req, Self: self, Clients: self | Named(req.Others)}
}

// User reports whether the user's own configuration is being written.
func (s Site) User() bool { return s.Scope == sdk.ScopeUser }

// Path picks the path for the scope.
func (s Site) Path(project, user string) string {
	if s.User() {
		return user
	}
	return project
}

// Exists reports whether the user has a file, or a link, at a path that the adapter asked about.
func (s Site) Exists(path string) bool { return s.Facts[path].Exists || s.Facts[path].Link != "" }

// Same reports whether two paths that were asked about lead to one file or folder.
func (s Site) Same(a, b string) bool { return cmp.Or(s.Facts[a].Link, a) == cmp.Or(s.Facts[b].Link, b) }

// usual reports whether a root is where other clients expect it.
func (s Site) usual(root string) bool { return !slices.Contains(s.Moved, root) }

// SharedRoot is the folder in the user's home that several clients take skills from.
func SharedRoot() sdk.Root { return sdk.Root{Name: "agents", Home: ".agents"} }
