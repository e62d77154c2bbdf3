package resolve

import (
	"path"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// OwnKit is the kit that a workspace keeps in its state folder, for the items that are added one by one.
type OwnKit struct {
	ID, Description string
	// Dir is its folder in the workspace's filesystem.
	Dir string
}

// OwnKitOf returns the own kit of a project, of its personal layer or of the user's scope. It need not exist.
func OwnKitOf(w *workspace.Workspace) OwnKit {
	switch {
	case w.Scope == sdk.ScopeUser:
		return OwnKit{"user", "Your own items, for all projects", w.Path("user")}
	case w.IsPersonal():
		return OwnKit{"personal", "Your own items in this project", w.Path("kit")}
	}
	return OwnKit{"project", "The project's own items", w.Path("project")}
}

// Files lists what the kit has now.
func (own OwnKit) Files(w *workspace.Workspace) (*tree.Tree, error) {
	if info, err := paths.Lstat(w.FS, own.Dir); err != nil || info == nil {
		return &tree.Tree{Label: w.Show(own.Dir)}, err
	}
	files, faults := installed.ScanSource(w, w.Abs(own.Dir), w.Show(own.Dir))
	return files, faults.Err()
}

// ChangeOwnKit gives the own kit some new files, and links it if it is not installed. old is what it has now.
// isAccepted means that the user has accepted all that it runs so far, so that the command may consent to the rest.
func ChangeOwnKit(
	current *plan.Snapshot, sources *source.Sources, old *tree.Tree, added []*tree.File, isAccepted bool,
) (*Result, error) {
	r, own := newResolver(current, sources, Options{}), OwnKitOf(current.Workspace)
	r.Layer.Deactivated = false
	folder := source.SpellFolder(current.Workspace, current.Abs(own.Dir))
	spec := state.Spec{Request: source.Request{ID: own.ID, Source: folder, Link: true}}
	if other := r.Config.Kit(own.ID); other != nil && (!other.Link || !sources.Same(other.Source, spec.Source)) {
		return nil, diag.Errorf("the id %q is for the kit in %s, and another kit has it", own.ID, old.Label).
			At(other.At).WithFix("Put the item into %s, or give that kit another id.", other.Source)
	} else if other != nil {
		spec = *other
	}
	for _, f := range added {
		sum, place, err := current.Sum(path.Join(own.Dir, f.Path))
		if err != nil {
			return nil, err
		}
		if sum != "" && old.File(f.Path) == nil {
			return nil, diag.Errorf("this file is in the way").In(current.Show(place.Path)).WithFix("Move it away.")
		}
		if next, _ := f.Sum(); next != sum { // A file in memory always has a digest.
			r.Edits = append(r.Edits, apply.Change{Path: place.Path, Old: sum, New: f, HoldsUserText: true})
		}
	}
	files := old.With(added...)
	files.Name = own.ID
	k, faults := kit.Load(files)
	if faults.HasErrors() {
		return nil, faults
	}
	return r.Result, r.add(&Arrival{Kit: k, Origin: source.Origin{Source: spec.Source}, Named: isAccepted}, spec)
}
