package consent

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// This file lets consent follow a project that is renamed or moved. The project has a random key in a folder that git
// ignores, and $KIT_HOME knows where that key was last. No clone can bring a key along, since nobody else knows it.

func keyFile(stateDir string) string {
	return filepath.Join(stateDir, workspace.LocalDir, "consent-key")
}

func keyIn(stateDir string) string {
	key, _ := os.ReadFile(keyFile(stateDir)) // Without a key, consent goes by the path alone.
	return string(key)
}

func lastPlace(w *workspace.Workspace, key string) homefile.File[string] {
	name := folder + "/keys/" + digest.Exact([]byte(key))[:32] + ".json"
	return homefile.File[string]{Home: w.Machine.Home, Name: name, Format: 1, Cache: true}
}

// formerStateDir returns where a project's state folder was when consent was last stored, or "" if that is not known.
// A copy of a project has no former place, since the original is still there.
func formerStateDir(w *workspace.Workspace, main string) string {
	key := keyIn(main)
	if key == "" || !w.Machine.Git {
		return ""
	}
	former, _ := lastPlace(w, key).Read() // A cache never fails.
	if former == main || keyIn(former) != key {
		return former
	}
	// On a disk that ignores case, two paths may lead to one folder.
	there, _ := os.Stat(former)
	here, _ := os.Stat(main)
	if os.SameFile(there, here) {
		return former
	}
	return ""
}

func hasMoved(w *workspace.Workspace) bool {
	main := mainStateDir(w)
	former := formerStateDir(w, main)
	return former != "" && former != main
}

// mark gives a project a key, unless it has its own. If that fails, only a move of the project asks for consent again.
func mark(w *workspace.Workspace, main string) {
	_, notHidden := os.Stat(filepath.Join(main, workspace.LocalDir, ".gitignore"))
	if w.Scope == sdk.ScopeUser || !w.Machine.Git || notHidden != nil || formerStateDir(w, main) == main {
		return
	}
	key := rand.Text()
	_ = os.Remove(keyFile(main)) // A link there must not be written through.
	if os.WriteFile(keyFile(main), []byte(key), 0o600) == nil {
		_ = lastPlace(w, key).Update(func(place *string) { *place = main })
	}
}

// Follow readies the consent that a project has for a move, or stores it anew after one.
func Follow(w *workspace.Workspace) {
	main := mainStateDir(w)
	if w.Scope == sdk.ScopeUser || formerStateDir(w, main) == main {
		return
	}
	if record, err := Read(w); err == nil && len(record.Accepted) > 0 {
		_ = update(w, func(*Record) {}) // The consent holds as it did.
	}
}
