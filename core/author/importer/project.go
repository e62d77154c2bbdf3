package importer

import (
	"path"
	"slices"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// scanProject lists the places that hold a project's content, and notes what else lies in the clients' folders.
func scanProject(
	w *workspace.Workspace, places *packaging.Places, label string,
) (files *tree.Tree, unread, faults diag.List) {
	var mutex sync.Mutex // Folders are listed in parallel.
	files, faults = installed.ScanOnly(w.Machine, w.Top, label, func(name string) bool {
		matters := places.MattersToImport(name)
		if !matters && places.IsPassedOver(name) {
			mutex.Lock()
			defer mutex.Unlock()
			unread.Add(diag.Warnf(packaging.Unread).In(path.Join(label, name)))
		}
		return matters
	})
	return files, unread.Sorted(), faults
}

// readProject makes a kit of a project's own content, less what an installed kit was made of already.
func readProject(
	w *workspace.Workspace, places *packaging.Places, files *tree.Tree, expose packaging.Exposer, id string,
) (*packaging.Imported, error) {
	exposures, err := expose(files.Paths())
	if err != nil {
		return nil, err
	}
	// Many projects keep their servers out of git because of the secrets in them, and an import takes those out.
	isListed := func(name string) bool { return files.File(name) != nil }
	ignoredServers, err := installed.FilesWithoutOutput(w, slices.DeleteFunc(places.ServerFiles(), isListed))
	if err != nil {
		return nil, err
	}
	notes := slices.DeleteFunc(files.LeftOut, func(note diag.Diagnostic) bool {
		return slices.ContainsFunc(ignoredServers, func(f *tree.File) bool { return files.Show(f.Path) == note.File })
	})
	project := packaging.Project{Places: places, Exposures: exposures}
	replaced := map[string]bool{}
	kits, _ := installed.LoadAll(w) // A kit that does not load is no reason to refuse.
	for _, k := range slices.DeleteFunc(kits, func(k *installed.Kit) bool { return k == nil }) {
		project.Permissions = append(project.Permissions, k.Permissions...)
		originals, _ := packaging.ReadOriginals(k.Source)
		for _, o := range originals {
			replaced[o.Path] = o.Entry == ""
			project.Imported = append(project.Imported, packaging.Original{Path: o.Path, Entry: o.Entry})
		}
	}
	project.Files = files.With(ignoredServers...).Without(func(f *tree.File) bool { return replaced[f.Source()] })
	imported, err := packaging.ImportProject(project, id)
	if err != nil {
		return nil, slices.Concat(notes, diag.From(err))
	}
	imported.Notes.Add(notes...)
	return imported, nil
}
