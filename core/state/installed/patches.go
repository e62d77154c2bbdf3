package installed

import (
	"errors"
	"maps"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/patch"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// Scripts run from an installed copy, and rules point into it, so the copy has the workspace's patches made.
// Beside the copies, kit keeps the patches as it applied them. With those it can tell a copy that fits the lock
// from one that was edited, and undo a patch that the user has since changed or deleted.

// PatchesDir returns the folder of the patches that the workspace has for a kit.
func PatchesDir(w *workspace.Workspace, id string) string { return w.Path(workspace.PatchesDir, id) }

// AppliedDir returns the folder of the patches that a kit's installed copy has.
func AppliedDir(w *workspace.Workspace, id string) string {
	return w.Path(workspace.KitsDir, workspace.AppliedDir, id)
}

// ScanPatches lists the patches' files in one of those folders, which need not exist.
func ScanPatches(w *workspace.Workspace, dir string) (*tree.Tree, error) {
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(dir)
	if err != nil || place.Info == nil {
		return &tree.Tree{}, err
	}
	files, diags := tree.Scan(w.FS, place.Path, w.Show(dir))
	if diags.HasErrors() {
		return &tree.Tree{}, diags
	}
	return files.Without(func(f *tree.File) bool { return !strings.HasSuffix(f.Path, patch.Suffix) }), nil
}

// ReadPatches returns the patches in one of those folders.
func ReadPatches(w *workspace.Workspace, dir string) (patch.Set, error) {
	files, err := ScanPatches(w, dir)
	if err != nil {
		return nil, err
	}
	return patch.Read(files)
}

// Unpatch takes the applied patches out of an installed copy. It leaves Patches and Stored unset.
func Unpatch(w *workspace.Workspace, id string, files *tree.Tree) (*kit.Patching, error) {
	stored, err := ScanPatches(w, AppliedDir(w, id))
	if err != nil {
		return nil, err
	}
	applied, err := patch.Read(stored)
	p := &kit.Patching{Copy: files, Applied: applied, IsEdited: err != nil}
	undone := tree.Changes{}
	for name, one := range applied {
		if f, err := one.Reverse().Apply(files.File(name)); err == nil {
			undone[name] = f
		} else {
			p.IsEdited = true
		}
	}
	p.Unpatched = files.Changed(undone)
	return p, nil
}

// asChanged returns a kit's files with the workspace's patches, and then with a revision, which may be nil.
func asChanged(
	w *workspace.Workspace, spec state.Spec, files *tree.Tree, revision *Revision,
) (_ *tree.Tree, p *kit.Patching, err error) {
	if !spec.Link {
		files, p, err = withPatches(w, spec.ID, files)
	}
	if err != nil || revision == nil {
		return files, p, err
	}
	return revision.revise(files, p)
}

// withPatches returns an installed copy as the workspace's patches now make it. The patching is nil if there are none.
func withPatches(w *workspace.Workspace, id string, files *tree.Tree) (*tree.Tree, *kit.Patching, error) {
	stored, err := ReadPatches(w, PatchesDir(w, id))
	if err != nil {
		return nil, nil, err
	}
	p, err := Unpatch(w, id, files)
	if err != nil {
		return nil, nil, err
	}
	if len(stored)+len(p.Applied) == 0 && !p.IsEdited {
		return files, nil, nil
	}
	p.Stored, p.Patches = stored, patch.Set{}
	maps.Copy(p.Patches, p.Applied)
	changes := tree.Changes{}
	var faults diag.List
	for _, name := range stored.Differing(p.Applied) {
		original, err := p.Applied[name].Reverse().Apply(files.File(name))
		if err != nil {
			faults.Add(diag.Errorf("this file was edited by hand, and its patch has changed too").In(files.Show(name)).
				WithFix("Put the patch back as it is in %s, and run `kit adopt`. "+
					"Or run `kit install --force`, which drops the edit after a backup.", w.Show(AppliedDir(w, id))))
			continue
		}
		changes[name], err = stored[name].Apply(original)
		if err == nil {
			p.Patches[name], err = patch.Make(name, original, changes[name])
		}
		faults.Add(diag.From(Unfit(err, id, stored[name]))...)
	}
	maps.DeleteFunc(p.Patches, func(_ string, one *patch.Patch) bool { return one == nil })
	return files.Changed(changes), p, faults.Err()
}

// Unfit words the error of a patch that does not apply to a kit. Any other error stays as it is.
func Unfit(err error, id string, p *patch.Patch) error {
	misfit, isMisfit := errors.AsType[*patch.Misfit](err)
	if !isMisfit {
		return err
	}
	fault := diag.Errorf("this patch does not apply to kit %q: %s %s", id, p.Path, misfit.Why).In(p.File).
		WithFix("Move the patch out of its folder, and run the command again. " +
			"Then make the edit anew, and run `kit adopt`.")
	if misfit.Lines != nil {
		fault = fault.WithDetail("%s", patch.Quote("It looks for", misfit.Lines.Base))
	}
	return fault
}

// Revision is what a command is about to make of a kit's files.
type Revision struct {
	Changes tree.Changes
	// Unpatched and Copy are set for an installed copy: its files as the lock pins them, and as they are on the disk.
	// The changes are made to the former, and take the place of its patches.
	Unpatched, Copy *tree.Tree
}

// revise returns a kit's files, and their patching, as they will be.
func (r *Revision) revise(files *tree.Tree, before *kit.Patching) (*tree.Tree, *kit.Patching, error) {
	if r.Unpatched == nil {
		return files.Changed(r.Changes), nil, nil
	}
	p := &kit.Patching{Unpatched: r.Unpatched, Copy: r.Copy, Rewrites: true}
	if before != nil {
		p.Stored, p.Applied = before.Stored, before.Applied
	}
	revised := *r.Unpatched.Changed(r.Changes)
	revised.Label = files.Label
	var err error
	p.Patches, err = patch.Between(r.Unpatched, &revised)
	return &revised, p, err
}
