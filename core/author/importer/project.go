package importer

import (
	"path"
	"slices"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// survey is the first look at a folder.
// A project can be of any size, so it covers only the places that tell what it is.
type survey struct {
	w *workspace.Workspace
	// label is the folder as the user knows it, and part the folder in it to keep to, or ".".
	label, part string
	// destination is the nearest folder that exists above the new kit.
	destination string

	places *packaging.Places
	files  *tree.Tree
	// unread notes what else lies in the clients' folders.
	unread, faults diag.List
}

func (s *survey) look() error {
	s.places = packaging.PlacesOf(state.Profiles(s.w))
	var mutex sync.Mutex // Folders are listed in parallel.
	s.files, s.faults = installed.ScanOnly(s.w.Machine, s.w.Top, s.label, func(name string) bool {
		if !s.covers(name) && !paths.Within(s.part, name) {
			return false
		}
		matters := s.places.MattersToImport(name)
		if !matters && s.places.IsPassedOver(name) {
			mutex.Lock()
			defer mutex.Unlock()
			s.unread.Add(diag.Warnf(packaging.Unread).In(path.Join(s.label, name)))
		}
		return matters
	})
	if s.files == nil {
		return s.faults
	}
	s.unread = s.unread.Sorted()
	return nil
}

func (s *survey) covers(name string) bool { return s.part == "." || paths.Within(name, s.part) }

func (s *survey) hasOwnItems() bool { return s.firstOwnFile() != "" }

// firstOwnFile returns a file of an item in the clients' folders, or "".
func (s *survey) firstOwnFile() string {
	for _, f := range s.files.Files {
		if _, isItem := s.places.ReaderOf(f.Path); isItem {
			return f.Path
		}
	}
	return ""
}

// readProject is readOwn with all that the first look has found to say.
func (s *survey) readProject(id string) (*packaging.Imported, error) {
	imported, err := s.readOwn(id)
	if err != nil {
		return nil, slices.Concat(s.unread, diag.From(err))
	}
	// The project that the user has named may itself be one that git ignores.
	if _, err := installed.Shareable(s.w.Machine, s.files, s.w.Top, s.destination); err != nil {
		return nil, err
	}
	imported.Notes.Add(s.faults.AsWarnings()...) // A link to the user's other folders stays, and goes on working.
	imported.Notes.Add(s.unread...)
	return imported, nil
}

// readOwn makes a kit of a project's own content, less what an installed kit was made of already.
func (s *survey) readOwn(id string) (*packaging.Imported, error) {
	w, places, files := s.w, s.places, s.files
	exposures, err := installed.Exposure(w.Machine, w.Top, s.destination)(files.Paths())
	if err != nil {
		return nil, err
	}
	// Many projects keep their servers out of git because of the secrets in them, and an import takes those out.
	isSettled := func(name string) bool { return files.File(name) != nil || !s.covers(name) }
	ignoredServers, err := installed.FilesWithoutOutput(w, slices.DeleteFunc(places.ServerFiles(), isSettled))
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
		if k.Spec.InPlace {
			notes.Add(diag.Warnf("kit %q shares these files already, and the new kit would clash with it", k.Spec.ID).
				WithFix("To install the new kit in this project, first run `kit uninstall %s`.", k.Spec.ID))
			continue
		}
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
