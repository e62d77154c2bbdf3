package installed

import (
	"cmp"
	"maps"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// ReadInPlace makes a kit of what a project has in its clients' folders. A file that cannot be read
// is only left out, since the clients that have it go on reading it whatever kit makes of it.
// The changes, which may be nil, are what a command is about to make of the files.
func ReadInPlace(w *workspace.Workspace, spec state.Spec, changes tree.Changes) (*kit.Kit, diag.List) {
	if !w.IsCommitted() {
		return nil, diag.List{diag.Errorf("only a project shares its files in place").At(spec.At).
			WithFix("Remove this block.")}
	}
	places := packaging.PlacesOf(state.Profiles(w))
	changes = maps.Clone(changes)
	maps.DeleteFunc(changes, func(name string, _ *tree.File) bool { return !places.MattersInPlace(name) })
	files, faults := ScanOnly(w.Machine, w.Top, ".", func(name string) bool {
		_, isReplaced := changes[name]
		return places.MattersInPlace(name) && !isReplaced
	})
	if files == nil {
		return nil, faults
	}
	files = files.Changed(changes)
	project := packaging.Project{Places: places, Files: files}
	if len(files.Files) > 0 {
		var err error
		project.Exposures, err = Exposure(w.Machine, w.Top, w.Top)(files.Paths())
		if err != nil {
			return nil, diag.From(err)
		}
	}
	k, diags := kit.LoadInPlace(project, spec.ID)
	if k != nil {
		k.Skip(faults)
	}
	return k, diags
}

func loadInPlace(w *workspace.Workspace, spec state.Spec, revision *Revision) (*Kit, diag.List) {
	k, diags := ReadInPlace(w, spec, cmp.Or(revision, &Revision{}).Changes)
	if diags.HasErrors() {
		return nil, diags
	}
	return Bind(w, k, spec)
}
