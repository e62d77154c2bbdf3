package apply

import (
	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/workspace"
)

// Exclude has git ignore just these paths of a project for its personal layer. A path that ends in a slash is a folder.
// The list lies in .git, out of a transaction's reach. So a command widens it first, and narrows it afterwards.
func Exclude(w *workspace.Workspace, names []string) error {
	list := w.Machine.GitFolder(w.Top).Exclusions()
	if list == nil || len(names) == 0 && !list.Exists() {
		return nil
	}
	// The workspace's lock does not keep out a kit in another worktree, which shares the list.
	turn := homefile.File[bool]{Home: w.Machine.Home, Name: "cache/exclude/turn.json", Format: 1, Cache: true}
	var failure error
	if err := turn.Update(func(*bool) { failure = list.Set(names) }); err != nil {
		return err
	}
	return failure
}
