// Package workspace finds the root folder of a project or of the user's scope, and opens it.
// It knows where kit's own files are there, and leaves their content to package state.
package workspace

import (
	"errors"
	"path"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk"
)

// The names within a workspace's state folder.
const (
	StateDir   = ".kit"
	ConfigFile = "workspace.hcl"
	LockFile   = "lock.json"
	RecordFile = "activation.json"
	// SourcesFile exists only in user scope.
	SourcesFile = "sources.json"
	KitsDir     = "kits"
	LocalDir    = "local"
	// RunsDir holds the runs of flows that were saved, to be committed.
	RunsDir = "runs"
	// DataDir, in LocalDir, has a folder for each kit's own files that outlast an update.
	DataDir = "data"
	// RescuedDir, in LocalDir, takes the ignored files of worktrees that are removed.
	RescuedDir = "rescued"
	// OriginalsDir holds the user's files that an imported kit replaces.
	OriginalsDir = "originals"
	// PatchesDir has a folder for each kit with adopted edits, and so has AppliedDir, in KitsDir.
	PatchesDir = "patches"
	AppliedDir = ".patched"
)

// Workspace is a project, or the user's own scope.
type Workspace struct {
	Machine Machine
	Scope   sdk.Scope
	// FS holds all that kit may touch, and Top is its absolute path. That is the project's folder or,
	// in user scope, the root of the volume. There, output is confined to the folders that the adapters name.
	FS  afero.Fs
	Top string
	// State is the path in FS of .kit, or of $KIT_HOME.
	State string
	// UserHome is the path in FS of the home, in user scope.
	UserHome string
}

// Rel returns the path in FS of an absolute folder, which need not exist, with its links resolved.
func (w *Workspace) Rel(dir string) (string, error) {
	rel, err := filepath.Rel(w.Top, dir)
	if err != nil {
		return "", diag.Errorf("%s is on another drive than %s", dir, w.Top).
			WithFix("Set KIT_HOME to a folder on the drive of your clients' settings.")
	}
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(filepath.ToSlash(rel))
	return place.Path, err
}

// Path returns the path in FS of something in the state folder.
func (w *Workspace) Path(elements ...string) string {
	return path.Join(w.State, path.Join(elements...))
}

// Local returns the workspace with the folder for this clone alone as its state folder,
// so that the record and the lock which lie there can be read.
func (w *Workspace) Local() *Workspace {
	local := *w
	local.State = w.Path(LocalDir)
	return &local
}

// Abs returns the absolute path of a path in FS.
func (w *Workspace) Abs(rel string) string { return filepath.Join(w.Top, filepath.FromSlash(rel)) }

// Show returns a path in FS as texts and messages name it: relative in a project, absolute in user scope.
func (w *Workspace) Show(rel string) string {
	if w.Scope == sdk.ScopeUser {
		return filepath.ToSlash(w.Abs(rel))
	}
	return rel
}

// Name is what messages call the workspace.
func (w *Workspace) Name() string {
	if w.Scope == sdk.ScopeUser {
		return "your user scope"
	}
	return w.Top
}

// ReadState returns a file of the state folder, or nil if there is none.
func (w *Workspace) ReadState(name string) ([]byte, error) {
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(w.Path(name))
	var data []byte
	if err == nil && place.Info != nil && !place.Info.Mode().IsRegular() {
		err = errors.New("it is not a file")
	} else if err == nil && place.Info != nil {
		if err := limit.File.Check(w.Show(w.Path(name)), place.Info.Size()); err != nil {
			return nil, err
		}
		data, err = tree.ReadFile(w.FS, place.Path, place.Info.Size())
	}
	if err != nil {
		return nil, diag.Errorf("cannot read this file: %v", err).In(w.Show(w.Path(name))).
			WithFix("Make it a plain file that you may read.")
	}
	return data, nil
}

// Folder returns the absolute path of a folder that the workspace's files name.
func (w *Workspace) Folder(name string) string {
	if filepath.IsAbs(filepath.FromSlash(name)) {
		return filepath.FromSlash(name)
	}
	return w.Abs(name)
}
