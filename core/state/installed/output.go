package installed

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// withoutOutput returns the files of an absolute folder without all that an activation has written there.
// nested lists the subfolders that are workspaces.
func withoutOutput(m workspace.Machine, files *tree.Tree, dir string, nested []string) (*tree.Tree, error) {
	for _, w := range workspacesAround(m, dir, nested) {
		rel, err := filepath.Rel(w.Top, dir)
		if err != nil {
			continue // The workspace is on another drive.
		}
		mayHold, err := mayHaveOutputIn(w, filepath.ToSlash(rel))
		if err != nil {
			return nil, err
		}
		if !mayHold {
			continue
		}
		owned, err := state.ReadOwnedRecord(w)
		if err != nil {
			return nil, err
		}
		owned.Follow(state.MoveSince(w, owned))
		files, err = withoutRecorded(files, owned, func(f *tree.File) string {
			name, _ := filepath.Rel(w.Top, filepath.Join(dir, f.Source())) // Both are on one drive.
			return filepath.ToSlash(name)
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// workspacesAround returns the workspaces whose output can lie in a folder: those in it, those above it,
// and the user's scope.
func workspacesAround(m workspace.Machine, dir string, nested []string) (found []*workspace.Workspace) {
	var tops []string
	for _, sub := range nested {
		tops = append(tops, filepath.Join(dir, sub))
	}
	for above := dir; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if _, err := m.Lstat(filepath.Join(above, workspace.StateDir, workspace.RecordFile)); err == nil {
			tops = append(tops, above)
		}
	}
	for _, top := range tops {
		if fsys, err := m.Open(top); err == nil {
			w := &workspace.Workspace{
				Machine: m, Scope: sdk.ScopeProject, FS: fsys, Top: top, State: workspace.StateDir,
			}
			found = append(append(found, w.Layers()...), w.Local())
		}
	}
	if _, err := m.Lstat(filepath.Join(m.Home, workspace.RecordFile)); err == nil {
		if user, err := workspace.Global(m); err == nil {
			found = append(found, user)
		}
	}
	return found
}

// mayHaveOutputIn reports whether a workspace's record may mention a folder. It searches the text,
// because a large record is slow to decode, and most kits lie in folders that it does not mention.
func mayHaveOutputIn(w *workspace.Workspace, dir string) (bool, error) {
	if dir == "." || paths.Within(dir, "..") || w.Scope == sdk.ScopeUser && paths.Within(w.UserHome, dir) {
		return true, nil
	}
	start, name := `"`, dir+"/"
	if w.Scope == sdk.ScopeUser && strings.Contains(dir, "/") {
		// The record may spell the home another way, so only the folder's own name is looked for.
		start, name = "/", path.Base(dir)+"/"
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return true, nil // JSON may spell it with escapes.
	}
	text, err := w.ReadState(workspace.RecordFile)
	return bytes.Contains(text, []byte(start+name)), err
}

// withoutRecorded drops the files that a record owns, and takes its parts out of shared ones.
// recordedAs returns the path that the record has for a file.
func withoutRecorded(files *tree.Tree, owned *record.Record, recordedAs func(*tree.File) string) (*tree.Tree, error) {
	whole, shared := map[string]bool{}, map[string]record.Shared{}
	for _, f := range owned.Files {
		// An installed copy holds rendered templates, and `kit validate` may be asked about it.
		whole[f.Path] = len(f.Adapters) > 0
	}
	for _, f := range owned.Shared {
		shared[f.Path] = f
	}
	kept := &tree.Tree{Label: files.Label, Name: files.Name}
	for _, f := range files.Files {
		name := recordedAs(f)
		if whole[name] {
			continue
		}
		if file, isShared := shared[name]; isShared {
			data, err := f.Read()
			if err != nil {
				return nil, err
			}
			text, err := file.UsersText(files.Show(f.Path), data, owned.Parts, record.EditsAreKits)
			if err != nil {
				return nil, err
			}
			if text == nil {
				continue
			}
			f = f.WithContent(text)
		}
		kept.Files = append(kept.Files, f)
	}
	return kept, nil
}

// FilesWithoutOutput returns the named files of a project as they would be without kit's output.
// Missing ones are left out.
func FilesWithoutOutput(w *workspace.Workspace, names []string) ([]*tree.File, error) {
	files := &tree.Tree{Label: "."}
	links := paths.Resolver{FS: w.FS, Top: w.Top}
	for _, name := range names {
		// A link that leaves the project leads to no file of the project's.
		if place, _ := links.Resolve(name); place.Info != nil && place.Info.Mode().IsRegular() {
			files.Files = append(files.Files, tree.OnDisk(w.FS, place.Path, place.Info).At(name))
		}
	}
	owned, err := state.ReadRecord(w)
	if err == nil {
		files, err = withoutRecorded(files, owned, (*tree.File).Source)
	}
	if err != nil {
		return nil, err
	}
	return files.Files, nil
}
