package resolve

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/patch"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state/installed"
)

// Patch gives each arriving kit the patches that the workspace has for it. It reports every one that does not fit.
func (r *Result) Patch(current *plan.Snapshot) error {
	var faults diag.List
	for _, id := range slices.Sorted(maps.Keys(r.Arrivals)) {
		if spec := r.Config.Kit(id); spec != nil && !spec.Link {
			faults.Add(diag.From(r.Arrivals[id].patch(current, id))...)
		}
	}
	return faults.Err()
}

func (a *Arrival) patch(current *plan.Snapshot, id string) error {
	w, upstream := current.Workspace, a.Kit.Source
	patchFiles, err := installed.ScanPatches(w, installed.PatchesDir(w, id))
	if err != nil {
		return err
	}
	wanted, stored, err := patch.ReadSettling(patchFiles, upstream)
	if err != nil || len(wanted) == 0 {
		return err
	}
	p := &kit.Patching{Unpatched: upstream, Stored: stored}
	p.Applied, _ = installed.ReadPatches(w, installed.AppliedDir(w, id)) // The plan replaces these in any case.
	sum, err := upstream.Sum()
	if err != nil {
		return err
	}
	pin := current.Lock.Pin(id)
	p.Rewrites = !a.Pinned && (pin == nil || pin.Hash != sum) || len(wanted) > len(stored)
	base := installedVersion(current, id)
	changes := tree.Changes{}
	var faults diag.List
	for _, name := range wanted.Paths() {
		changes[name], err = carry(id, wanted[name], base, upstream)
		faults.Add(diag.From(err)...)
	}
	if faults != nil {
		return faults
	}
	files := upstream.Changed(changes)
	files.Name = id
	p.Patches, err = patch.Between(upstream, files)
	if err != nil {
		return err
	}
	k, faults := kit.Load(files)
	if faults.HasErrors() {
		return append(faults.Only(diag.Error), diag.Errorf("kit %q does not load with its patches", id).
			In(w.Show(installed.PatchesDir(w, id))).WithFix("Mend or delete the patch of the file that has the fault."))
	}
	k.Version, k.KeptFor, k.Patching = cmp.Or(k.Version, a.Kit.Version), a.Kit.KeptFor, p
	a.Kit = k
	return nil
}

// installedVersion returns the files of a kit that the lock pins, if its installed copy yields them, or else nil.
func installedVersion(current *plan.Snapshot, id string) *tree.Tree {
	files, _ := installed.ScanCopy(current.Workspace, id) // The plan reports a copy that cannot be read.
	if files == nil {
		return nil
	}
	if pin, _ := current.PinOf(id, files); pin == nil {
		return nil
	}
	p, err := installed.Unpatch(current.Workspace, id, files)
	if err != nil {
		return nil
	}
	return p.Unpatched
}

// carry returns the new version of a file with a patch made. base is the version that was installed, or nil.
func carry(id string, p *patch.Patch, base, upstream *tree.Tree) (*tree.File, error) {
	theirs := upstream.File(p.Path)
	if base != nil {
		if ours, err := p.Apply(base.File(p.Path)); err == nil {
			merged, err := patch.Merge(base.File(p.Path), ours, theirs)
			return merged, conflictWithUpdate(err, id, p)
		}
	}
	// With nothing to merge from, the patch's own lines must tell whether it fits, or is made already.
	patched, err := p.Apply(theirs)
	undone, undoErr := p.Reverse().Apply(theirs)
	fits, canBeUndone := err == nil, undoErr == nil
	if canBeUndone && (!fits || undone != nil && undone.Size < theirs.Size) {
		return theirs, nil
	}
	return patched, installed.Unfit(err, id, p)
}

func conflictWithUpdate(err error, id string, p *patch.Patch) error {
	misfit, isMisfit := errors.AsType[*patch.Misfit](err)
	if !isMisfit {
		return err
	}
	return diag.Errorf("your patch conflicts with the new version of kit %q: %s %s", id, p.Path, misfit.Why).In(p.File).
		WithDetail("%s", misfit.Sides("Your patch has", "The new version has")).
		WithFix("Move the patch out of its folder, and run the command again. Then make the edit anew where you " +
			"still want it, and run `kit adopt`. Until then the kit stays as it is.")
}

// PinnedFiles gets a kit's files from its source, as the lock pins them. They are nil if the source has changed.
func PinnedFiles(current *plan.Snapshot, sources *source.Sources, id string) (*tree.Tree, error) {
	r, spec := newResolver(current, sources, Options{}), *current.Config.Kit(id)
	pin := r.pinFor(spec)
	if pin == nil {
		return nil, nil
	}
	arrival, _, err := r.openPinned(spec, pin)
	if arrival == nil {
		return nil, err
	}
	return arrival.Kit.Source, nil
}
