package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
)

// Find opens the project at dest. With no dest, that is the nearest folder upward
// with a workspace file, else the git root, else the current folder.
func Find(m Machine, dest string) (*Workspace, error) {
	top := m.Abs(dest)
	if dest == "" {
		top = nearest(m.Dir)
	}
	if resolved, err := filepath.EvalSymlinks(top); err == nil {
		top = paths.AsStored(resolved)
	}
	fsys, err := m.Open(top)
	if err != nil {
		return nil, diag.Errorf("cannot open the workspace: %v", errors.Unwrap(err)).In(top).
			WithFix("Name a folder that exists.")
	}
	return &Workspace{Machine: m, Scope: sdk.ScopeProject, FS: fsys, Top: top, State: StateDir}, nil
}

// nearest returns the folder that [Find] takes when it is given no dest.
func nearest(start string) string {
	exists := func(elements ...string) (os.FileInfo, bool) {
		info, err := os.Stat(filepath.Join(elements...))
		return info, err == nil
	}
	gitRoot := ""
	for dir := start; ; dir = filepath.Dir(dir) {
		if Is(dir) {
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

// Around lists the workspaces that hold a folder, the nearest first, up to the top of its repository.
func Around(dir string) (tops []string) {
	for dir = nearest(dir); Is(dir); dir = nearest(filepath.Dir(dir)) {
		tops = append(tops, dir)
		info, err := os.Stat(filepath.Join(dir, ".git"))
		isTop := err == nil && (info.IsDir() || isWorktree(filepath.Join(dir, ".git")))
		if isTop || filepath.Dir(dir) == dir {
			break
		}
	}
	return tops
}

// Is reports whether a folder has a workspace file, the project's or a personal one.
func Is(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, StateDir, ConfigFile))
	if err != nil {
		_, err = os.Stat(filepath.Join(dir, StateDir, PersonalDir, ConfigFile))
	}
	return err == nil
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
