// Package adopt works out how the kits must change to keep what someone has edited in their output,
// or in their installed copies. It writes nothing.
package adopt

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/patch"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Input is the workspace as an activation finds it.
type Input struct {
	Current *plan.Snapshot
	Bundle  *bundle.Bundle
	// HandEdits is where the disk differs from the output of those kits.
	HandEdits []plan.HandEdit
	// IsChosen picks the paths whose edits are to be kept.
	IsChosen func(path string) bool
	// Pinned gets a kit's files as the lock pins them, or nil if its source no longer has those.
	Pinned func(id string) (*tree.Tree, error)
}

// Adoption is what it takes to keep the edits.
type Adoption struct {
	// Revisions holds what becomes of each kit, by its id.
	Revisions map[string]*installed.Revision
	// Edits change the linked kits in the workspace, and Outside the others, by their absolute paths.
	Edits, Outside []apply.Change
	// Adopted is for [plan.Want.Adopted].
	Adopted  map[string]string
	Kept     []Kept
	Warnings diag.List

	in Input
	// changed holds the new version of each file of a kit, by the kit's id.
	changed map[string]tree.Changes
	// expected has the edits that the next output must show.
	expected []expectation
}

// Kept is one edit, and the file that keeps it.
type Kept struct {
	Path string `json:"path"`
	In   string `json:"in"`
}

// Make returns the adoption, or the faults of all edits that cannot be kept.
func Make(in Input) (*Adoption, error) {
	a := &Adoption{
		in: in, Revisions: map[string]*installed.Revision{}, Adopted: map[string]string{},
		changed: map[string]tree.Changes{},
	}
	var faults diag.List
	for _, edit := range in.HandEdits {
		if in.IsChosen(edit.Path) {
			faults.Add(diag.From(a.carryBack(edit))...)
		}
	}
	faults.Add(diag.From(a.takeNewFiles())...)
	if faults != nil {
		return nil, faults
	}
	for _, m := range in.Bundle.Members {
		revise := a.reviseCopy
		if m.Spec.Link {
			revise = a.reviseLinked
		}
		faults.Add(diag.From(revise(m))...)
	}
	return a, faults.Err()
}

// change gives a file of a kit a new version, for an edit at a path. Edits in several clients are merged.
func (a *Adoption) change(m *bundle.Member, version *tree.File, edited string) error {
	if a.changed[m.ID] == nil {
		a.changed[m.ID] = tree.Changes{}
	}
	if earlier := a.changed[m.ID][version.Path]; earlier != nil {
		merged, err := patch.Merge(m.Source.File(version.Path), version, earlier)
		if misfit, isMisfit := errors.AsType[*patch.Misfit](err); isMisfit {
			return diag.Errorf("this edit conflicts with one in another client's copy").In(a.in.Current.Show(edited)).
				WithDetail("%s", misfit.Sides("This file has", "The other has")).
				WithFix("Make the two alike, or delete one of the files, and run the command again.")
		} else if err != nil {
			return err
		}
		version = merged
	}
	a.changed[m.ID][version.Path] = version
	a.keep(m, version.Path, edited)
	return nil
}

// keep notes for the report that a kit's file keeps the edit at a path.
func (a *Adoption) keep(m *bundle.Member, name, edited string) {
	w := a.in.Current.Workspace
	in := path.Join(m.Root, name)
	if !m.Spec.Link {
		in = w.Show(path.Join(installed.PatchesDir(w, m.ID), name+patch.Suffix))
	}
	a.Kept = append(a.Kept, Kept{Path: w.Show(edited), In: in})
}

// reviseLinked writes the changes into the kit's own folder.
func (a *Adoption) reviseLinked(m *bundle.Member) error {
	w, changes := a.in.Current.Workspace, a.changed[m.ID]
	if changes == nil {
		return nil
	}
	a.Revisions[m.ID] = &installed.Revision{Changes: changes}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		change := apply.Change{Path: name, New: changes[name], HoldsUserText: true}
		if old := m.Source.File(name); old != nil {
			sum, err := old.Sum()
			if err != nil {
				return err
			}
			change.Path, change.Old = old.Source(), sum
		}
		file := filepath.Join(state.SourceFolder(w, m.Spec.Source), filepath.FromSlash(change.Path))
		inside, err := w.Rel(file)
		if err != nil || paths.Within(inside, "..") {
			change.Path = file
			a.Outside = append(a.Outside, change)
			continue
		}
		if slices.Contains(a.in.Current.Record.Paths(), inside) {
			return diag.Errorf("the edit belongs in this file, which holds kit's output too").In(w.Show(inside)).
				WithFix("Make the edit here, and run `kit activate --force`.")
		}
		change.Path = inside
		a.Edits = append(a.Edits, change)
	}
	return nil
}

// reviseCopy turns the changes into patches, together with any edits of the installed copy itself.
func (a *Adoption) reviseCopy(m *bundle.Member) error {
	current := a.in.Current
	dir := current.Path(workspace.KitsDir, m.ID)
	pin, err := current.PinOfKit(m.Kit)
	if err != nil {
		return err
	}
	isChosen := func(f *tree.File) bool { return a.in.IsChosen(path.Join(dir, f.Path)) }
	isEdited := pin == nil && !current.IsAsLastInstalled(m.ID, m.Copy())
	if a.changed[m.ID] == nil && (!isEdited || !slices.ContainsFunc(m.Source.Files, isChosen)) {
		return nil
	}
	files, pinned := current.WithoutRendered(m.ID, m.Source), current.WithoutRendered(m.ID, m.Unpatched())
	if pin == nil {
		pinned, err = a.pinnedFiles(m, files, isEdited)
		if err != nil {
			return err
		}
	}
	changes, err := pinned.ChangesTo(files.Changed(a.changed[m.ID]))
	a.Revisions[m.ID] = &installed.Revision{Changes: changes, Unpatched: pinned, Copy: m.Copy()}
	return err
}

// pinnedFiles returns what a kit's edited copy was made of, and notes the edits that files has.
func (a *Adoption) pinnedFiles(m *bundle.Member, files *tree.Tree, isEdited bool) (*tree.Tree, error) {
	if !isEdited {
		return nil, a.in.Current.CopyIsBehind(m.ID)
	}
	pinned, err := a.in.Pinned(m.ID)
	if err != nil {
		return nil, err
	}
	if pinned == nil {
		return nil, diag.Errorf("%s no longer has the files of kit %q that the lock pins, so your edit cannot be told "+
			"from them", m.Spec.Source, m.ID).In(m.Root).
			WithFix("Run `kit update %s --force`, which keeps a backup. Then make the edit anew, and run `kit adopt`.",
				m.ID)
	}
	patches, err := patch.Between(pinned, files)
	for _, name := range patches.Differing(cmp.Or(m.Patching, &kit.Patching{}).Patches) {
		a.keep(m, name, a.in.Current.Path(workspace.KitsDir, m.ID, name))
	}
	return pinned, err
}
