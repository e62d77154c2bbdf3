package consent

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

const folder = "consent"

func fileNamed(w *workspace.Workspace, name string) homefile.File[Record] {
	return homefile.File[Record]{Home: w.Machine.Home, Name: folder + "/" + name, Format: 1}
}

// fileByPath takes the absolute path of a state folder.
func fileByPath(w *workspace.Workspace, stateDir string) homefile.File[Record] {
	return fileNamed(w, digest.Exact([]byte(stateDir))[:32]+".json")
}

// mainStateDir returns the state folder under which all working trees of a repository share their consent.
func mainStateDir(w *workspace.Workspace) string {
	if w.Scope == sdk.ScopeUser || !w.Machine.Git {
		return w.Abs(w.State)
	}
	return filepath.Join(git.InMainCheckout(w.Top), w.State)
}

func (r Record) stored() bool { return r.Workspace != "" }

// Read returns this user's record for a workspace.
func Read(w *workspace.Workspace) (Record, error) {
	w = w.Shared() // A project and its personal layer have one record.
	if w.Scope == sdk.ScopeUser {
		record, err := fileNamed(w, userFile).Read()
		if err != nil || record.stored() {
			return record, err
		}
		return readUserByPath(w)
	}
	main := mainStateDir(w)
	record, err := fileByPath(w, main).Read()
	for _, stateDir := range otherStateDirs(w, main) {
		other, _ := fileByPath(w, stateDir).Read() // What cannot be read gives no consent.
		record.merge(other)
	}
	return record, err
}

// otherStateDirs lists the paths under which the project may have consent too: that of a worktree, as the first
// release stored it, and the one that the project had before it was moved.
func otherStateDirs(w *workspace.Workspace, main string) []string {
	dirs := []string{w.Abs(w.State), formerStateDir(w, main)}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == main || dir == "" })
}

// update changes the record, while no other process can.
func update(w *workspace.Workspace, change func(*Record)) error {
	w = w.Shared()
	earlier, err := Read(w)
	if err != nil {
		return err
	}
	main := mainStateDir(w)
	file, others := fileNamed(w, userFile), []string(nil)
	if w.Scope != sdk.ScopeUser {
		file, others = fileByPath(w, main), otherStateDirs(w, main)
	}
	err = file.Update(func(r *Record) {
		if !r.stored() || len(others) > 0 {
			r.merge(earlier)
		}
		r.Workspace = main
		change(r)
	})
	if err != nil {
		return err
	}
	// The record now has all of theirs, and what is withdrawn from it must not come back.
	for _, stateDir := range others {
		if _, missing := os.Stat(stateDir); missing == nil && stateDir != w.Abs(w.State) {
			continue // Another project has taken the former place.
		}
		if err := fileByPath(w, stateDir).Remove(); err != nil {
			return err
		}
	}
	mark(w, main)
	return nil
}
