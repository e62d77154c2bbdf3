// Package workspace finds the root folder of a project or of the user's scope, and opens it.
// It knows where kit's own files are there, and leaves their content to package state.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/diskfs"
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
	// OriginalsDir holds the user's files that an imported kit replaces.
	OriginalsDir = "originals"
)

// Machine is the computer that kit runs on. Tests put a memory filesystem behind it.
type Machine struct {
	// Dir is the current folder, Home is $KIT_HOME and UserHome is the user's home, which may be "".
	Dir, Home, UserHome string
	Getenv              func(string) string
	// Lstat looks at an absolute path. It does not follow a link.
	Lstat func(string) (fs.FileInfo, error)
	// Watch, if set, is told of files that another program reads for kit, as git does its ignore rules.
	Watch func(file string)
	// Open returns an absolute folder as a filesystem of its own.
	Open func(dir string) (afero.Fs, error)
	// Lock takes the lock on an existing file. If another process has it, Lock calls waiting, and waits.
	Lock func(ctx context.Context, file string, waiting func()) (unlock func(), err error)
	// Git means that git sees the folders that Open gives.
	Git bool
}

// ThisMachine describes the real one.
func ThisMachine() (Machine, error) {
	dir, err := os.Getwd()
	m := Machine{Dir: dir, Home: os.Getenv("KIT_HOME"), Getenv: os.Getenv, Lstat: os.Lstat, Open: diskfs.Open, Lock: diskfs.Lock, Git: true}
	m.UserHome, _ = os.UserHomeDir()
	if config, err := os.UserConfigDir(); m.Home == "" && err == nil {
		m.Home = filepath.Join(config, "kit")
	} else if m.Home != "" {
		m.Home = m.Abs(m.Home)
	}
	return m, err
}

// Abs makes a path of the user's absolute.
func (m Machine) Abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.Dir, name)
}

// Workspace is a project, or the user's own scope.
type Workspace struct {
	Machine Machine
	Scope   sdk.Scope
	// FS holds all that kit may touch, and Top is its absolute path: the project,
	// or in user scope the root of the volume, where the adapters' roots confine.
	FS  afero.Fs
	Top string
	// State is the path in FS of .kit, or of $KIT_HOME.
	State string
	// UserHome is the path in FS of the home, in user scope.
	UserHome string
}

// Find opens the project at dest. With no dest, that is the nearest folder upward
// with a workspace file, else the git root, else the current folder.
func Find(m Machine, dest string) (*Workspace, error) {
	top := m.Abs(dest)
	if dest == "" {
		top = nearest(m.Dir)
	}
	if resolved, err := filepath.EvalSymlinks(top); err == nil {
		top = resolved
	}
	fsys, err := m.Open(top)
	if err != nil {
		return nil, diag.Errorf("cannot open the workspace: %v", errors.Unwrap(err)).In(top).WithFix("Name a folder that exists.")
	}
	return &Workspace{Machine: m, Scope: sdk.ScopeProject, FS: fsys, Top: top, State: StateDir}, nil
}

func nearest(start string) string {
	exists := func(elements ...string) (os.FileInfo, bool) {
		info, err := os.Stat(filepath.Join(elements...))
		return info, err == nil
	}
	gitRoot := ""
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, ok := exists(dir, StateDir, ConfigFile); ok {
			return dir
		}
		if info, ok := exists(dir, ".git"); ok && gitRoot == "" {
			gitRoot = dir
			if !info.IsDir() && isWorktree(filepath.Join(dir, ".git")) {
				break // a worktree inside its main checkout is independent of it
			}
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	if gitRoot != "" {
		return gitRoot
	}
	return start
}

func isWorktree(gitFile string) bool {
	data, _ := os.ReadFile(gitFile)
	return strings.Contains(string(data), "/worktrees/")
}

// Global opens the user's scope.
func Global(m Machine) (*Workspace, error) {
	if m.Home == "" || m.UserHome == "" {
		return nil, diag.Errorf("cannot find your home folder").WithFix("Set HOME.")
	}
	top := filepath.VolumeName(m.Home) + string(filepath.Separator)
	fsys, err := m.Open(top)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Machine: m, Scope: sdk.ScopeUser, FS: fsys, Top: top}
	w.State, err = w.Rel(m.Home)
	if err != nil {
		return nil, err
	}
	w.UserHome, err = w.Rel(m.UserHome)
	return w, err
}

// Rel returns the path in FS of an absolute folder, which need not exist, with its links resolved.
func (w *Workspace) Rel(dir string) (string, error) {
	rel, err := filepath.Rel(w.Top, dir)
	if err != nil {
		return "", diag.Errorf("%s is on another drive than %s", dir, w.Top).WithFix("Set KIT_HOME to a folder on the drive of your clients' settings.")
	}
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(filepath.ToSlash(rel))
	return place.Path, err
}

// Path returns the path in FS of something in the state folder.
func (w *Workspace) Path(elements ...string) string {
	return path.Join(w.State, path.Join(elements...))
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

// Command returns a command of kit's as a user types it for this workspace.
func (w *Workspace) Command(arguments string) string {
	if w.Scope == sdk.ScopeUser {
		return "kit " + arguments + " --global"
	}
	return "kit " + arguments
}

// RepairAdvice names the one command that undoes all that a formatter or a slip has done to kit's files.
func (w *Workspace) RepairAdvice() string {
	return "If a formatter changed it, `" + w.Command("install --force") + "` restores all of kit's files after a backup."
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
		return nil, diag.Errorf("cannot read this file: %v", err).In(w.Show(w.Path(name))).WithFix("Make it a plain file that you may read.")
	}
	return data, nil
}

// Folder makes absolute a folder that the workspace's files name.
func (w *Workspace) Folder(name string) string {
	if filepath.IsAbs(filepath.FromSlash(name)) {
		return filepath.FromSlash(name)
	}
	return w.Abs(name)
}
