package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/foreign"
	"github.com/kit/kit/core/git"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/tree"
	"github.com/kit/kit/plugins/sdk"
)

// GitFolder returns an absolute folder as git sees it.
func (m Machine) GitFolder(dir string) git.Folder {
	if !m.Git {
		return git.Folder{Dir: dir, Lstat: func(string) (fs.FileInfo, error) { return nil, fs.ErrNotExist }}
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return git.Folder{Dir: dir, Lstat: m.Lstat, Watch: m.Watch}
}

// Scan lists the files of the kit in an absolute folder, which the user knows as label.
func (m Machine) Scan(dir, label string) (*tree.Tree, diag.List) {
	return m.ScanOnly(dir, label, func(string) bool { return true })
}

// ScanOnly is Scan for the paths that are wanted. Two kinds of file are never part of a kit. What git
// ignores may be a secret, and no clone has it. What kit itself wrote would come back multiplied.
func (m Machine) ScanOnly(dir, label string, wanted func(name string) bool) (*tree.Tree, diag.List) {
	fsys, err := m.Open(dir)
	if err != nil {
		return nil, diag.List{diag.Errorf("cannot open the folder %s: %v", label, errors.Unwrap(err)).
			WithFix("Name the folder that holds the kit.")}
	}
	walk := git.Walk{Folder: m.GitFolder(dir)}
	var ignored, workspaces []string
	files, diags := tree.ScanWith(fsys, ".", label, tree.Filter{
		Enter: func(sub string, entries []fs.FileInfo) error {
			if slices.ContainsFunc(entries, func(entry fs.FileInfo) bool { return entry.Name() == StateDir }) {
				workspaces = append(workspaces, sub)
			}
			if !m.Git {
				return nil
			}
			return walk.Enter(sub, entries)
		},
		Wants: wanted,
		Hides: func(name string) bool {
			cover := walk.Ignored.Covering(name)
			if cover != "" {
				ignored = append(ignored, cover)
			}
			return cover != ""
		},
	})
	if files == nil {
		return nil, diags
	}
	files, err = m.withoutOutput(files, walk.Dir, workspaces)
	if err != nil {
		return nil, diag.From(err)
	}
	files, dropped := git.Committable(files)
	files.Name = filepath.Base(dir)
	slices.Sort(ignored)
	for _, name := range slices.Compact(ignored) {
		files.LeftOut.Add(diag.Warnf("left out: git ignores it").In(files.Show(name)).
			WithFix("If the kit needs it, take it out of git's ignore rules."))
	}
	return files, append(diags, dropped...)
}

// ScanSource lists a folder that the workspace takes a kit from. A project's output is
// committed, so there the folder's private files and values are left out too.
func (w *Workspace) ScanSource(source, label string) (*tree.Tree, diag.List) {
	dir := w.Folder(source)
	files, diags := w.Machine.Scan(dir, label)
	if files == nil || w.Scope == sdk.ScopeUser {
		return files, diags
	}
	shared, err := foreign.WithoutPrivate(files, w.Machine.Exposure(dir, w.Top))
	return shared, append(diags, diag.From(err)...)
}

// Ignores returns those of a project's paths that git ignores, or that lead by a link to one that it ignores.
func (w *Workspace) Ignores(names []string) (map[string]bool, error) {
	folder := w.Machine.GitFolder(w.Top)
	if w.Scope != sdk.ScopeProject || len(names) == 0 || folder.Repository() == nil {
		return nil, nil
	}
	links := paths.Resolver{FS: w.FS, Top: w.Top}
	// Git knows a link by its own path, and what lies behind a link only by the real one.
	standsFor := map[string][]string{}
	for _, name := range names {
		if dir, err := links.Dir(path.Dir(name)); err == nil {
			own := path.Join(dir.Path, path.Base(name))
			standsFor[own] = append(standsFor[own], name)
		}
		if place, err := links.Resolve(name); err == nil && place.Path != "." {
			standsFor[place.Path] = append(standsFor[place.Path], name)
		}
	}
	matched, err := folder.Ignores(slices.Sorted(maps.Keys(standsFor))...)
	ignored := map[string]bool{}
	for place := range matched {
		for _, name := range standsFor[place] {
			ignored[name] = true
		}
	}
	return ignored, err
}

// Exposure returns a function that tells how far the files of one absolute folder are
// shared already, for a kit that takes them to another.
func (m Machine) Exposure(dir, destination string) foreign.Exposer {
	return func(names []string) (map[string]foreign.Exposure, error) {
		folder := m.GitFolder(dir)
		tracked, err := folder.Tracks(names...)
		if err != nil {
			return nil, err
		}
		committable, err := isCommittedWith(folder, m.GitFolder(destination))
		exposures := make(map[string]foreign.Exposure, len(names))
		for _, name := range names {
			if tracked[name] {
				exposures[name] = foreign.Tracked
			} else if committable {
				exposures[name] = foreign.Committable
			}
		}
		return exposures, err
	}
}

// isCommittedWith reports whether one commit would take the files of both folders.
func isCommittedWith(folder, other git.Folder) (bool, error) {
	own, others := folder.Repository(), other.Repository()
	if own == nil || others == nil || own.Top != others.Top {
		return false, nil
	}
	ignored, err := folder.IsIgnored()
	return !ignored, err
}
