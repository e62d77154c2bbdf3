package installed

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// Scan lists the files of the kit in an absolute folder, which the user knows as label.
func Scan(m workspace.Machine, dir, label string) (*tree.Tree, diag.List) {
	return ScanOnly(m, dir, label, func(string) bool { return true })
}

// ScanOnly is Scan for the paths that are wanted. Two kinds of file are never part of a kit. What git
// ignores may be a secret, and no clone has it. What kit itself wrote would come back multiplied.
func ScanOnly(m workspace.Machine, dir, label string, wanted func(name string) bool) (*tree.Tree, diag.List) {
	fsys, err := m.Open(dir)
	if err != nil {
		return nil, diag.List{diag.Errorf("cannot open the folder %s: %v", label, errors.Unwrap(err)).
			WithFix("Name the folder that holds the kit.")}
	}
	walk := git.Walk{Folder: m.GitFolder(dir)}
	var ignored, workspaces []string
	files, diags := tree.ScanWith(fsys, ".", label, tree.Filter{
		Enter: func(sub string, entries []fs.FileInfo) error {
			isState := func(entry fs.FileInfo) bool { return entry.Name() == workspace.StateDir }
			if slices.ContainsFunc(entries, isState) {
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
	files, err = withoutOutput(m, files, walk.Dir, workspaces)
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
func ScanSource(w *workspace.Workspace, source, label string) (*tree.Tree, diag.List) {
	dir := state.SourceFolder(w, source)
	files, diags := Scan(w.Machine, dir, label)
	if files == nil || !w.IsCommitted() {
		return files, diags
	}
	shared, err := Shareable(w.Machine, files, dir, w.Top)
	return shared, append(diags, diag.From(err)...)
}

// Shareable returns the part of an absolute folder's files that may be committed at a destination.
func Shareable(m workspace.Machine, files *tree.Tree, dir, destination string) (*tree.Tree, error) {
	folder := m.GitFolder(dir)
	place, within := placeWithin(folder, m.GitFolder(destination))
	ignored := false
	// Asking takes a git of its own. A folder with a manifest was made to be handed out, wherever it lies.
	if within && files.File(manifest.FileName) == nil {
		var err error
		ignored, err = folder.IsIgnored()
		if err != nil {
			return nil, err
		}
	}
	if ignored {
		wholeProject, err := m.GitFolder(destination).IsIgnored()
		if err != nil {
			return nil, err
		}
		ignored = !wholeProject
	}
	if ignored {
		if packaging.IsProjectsOwn(files, place) {
			return nil, diag.Errorf("git ignores this folder, and what kit makes of it would be committed").
				In(files.Label).
				WithFix("To share it, take it out of git's ignore rules. For you alone, install it with --global.")
		}
		files.LeftOut.Add(diag.Warnf("git ignores this folder, and what kit takes from it will be committed").
			In(files.Label))
	}
	return packaging.WithoutPrivate(files, Exposure(m, dir, destination))
}

// placeWithin returns a folder's path in its repository, and whether another folder is in the same one.
func placeWithin(folder, other git.Folder) (string, bool) {
	own, others := folder.Repository(), other.Repository()
	if own == nil || others == nil || own.Top != others.Top {
		return "", false
	}
	place, err := filepath.Rel(own.Top, folder.Dir)
	return filepath.ToSlash(place), err == nil
}

// Folders gives package source the folders that a workspace takes kits from.
type Folders struct{ Workspace *workspace.Workspace }

// Locate implements [source.Folders].
func (f Folders) Locate(name string) string { return state.SourceFolder(f.Workspace, name) }

// Scan implements [source.Folders].
func (f Folders) Scan(name, label string) (*tree.Tree, diag.List) {
	return ScanSource(f.Workspace, name, label)
}

// Exposure returns a function that tells how far the files of one absolute folder are
// shared already, for a kit that takes them to another.
func Exposure(m workspace.Machine, dir, destination string) packaging.Exposer {
	return func(names []string) (map[string]packaging.Exposure, error) {
		folder := m.GitFolder(dir)
		tracked, err := folder.Tracks(names...)
		if err != nil {
			return nil, err
		}
		committable, err := isCommittedWith(folder, m.GitFolder(destination))
		exposures := make(map[string]packaging.Exposure, len(names))
		for _, name := range names {
			if tracked[name] {
				exposures[name] = packaging.Tracked
			} else if committable {
				exposures[name] = packaging.Committable
			}
		}
		return exposures, err
	}
}

// isCommittedWith reports whether one commit would take the files of both folders.
func isCommittedWith(folder, other git.Folder) (bool, error) {
	if _, within := placeWithin(folder, other); !within {
		return false, nil
	}
	ignored, err := folder.IsIgnored()
	return !ignored, err
}
