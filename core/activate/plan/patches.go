package plan

import (
	"path"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// PinOfKit is [Snapshot.PinOf] for a kit that was loaded from its installed copy.
func (s *Snapshot) PinOfKit(k *kit.Kit) (*state.Pin, error) {
	if k.Patching != nil && k.Patching.IsEdited {
		return nil, nil
	}
	return s.pinOfUnpatched(k.ID, k.Unpatched())
}

// patches plans what follows from a kit's patches: its copy if the kit stays, and the patches' own files.
func (b *builder) patches(m *bundle.Member, arrives bool) error {
	p := m.Patching
	switch {
	case p == nil && arrives && !m.Spec.Link:
		return b.patchFolder(installed.AppliedDir(b.Workspace, m.ID), &tree.Tree{})
	case p == nil || !arrives && !p.Rewrites && len(m.Repatched()) == 0:
		return nil
	}
	if !arrives {
		// The kit's files were made of the copy, so no edit of that is lost.
		err := b.replaceFiles(b.Path(workspace.KitsDir, m.ID), b.WithoutRendered(m.ID, p.Copy),
			b.WithoutRendered(m.ID, m.Source))
		if err != nil {
			return err
		}
	}
	if err := b.patchFolder(installed.AppliedDir(b.Workspace, m.ID), p.Patches.Files(nil)); err != nil {
		return err
	}
	if !p.Rewrites || len(p.Patches.Differing(p.Stored)) == 0 {
		return nil
	}
	return b.patchFolder(installed.PatchesDir(b.Workspace, m.ID), p.Patches.Files(p.Stored))
}

// leavePatches is for a kit whose installed copy goes. Its patches are the user's work, and stay.
func (b *builder) leavePatches(id string) error {
	dir := installed.PatchesDir(b.Workspace, id)
	if stored, _ := installed.ScanPatches(b.Workspace, dir); len(stored.Files) > 0 {
		b.plan.Warnings.Add(b.IdlePatches(id))
	}
	return b.patchFolder(installed.AppliedDir(b.Workspace, id), &tree.Tree{})
}

// IdlePatches is the warning for the patches of a kit that is linked, or is not installed.
func (s *Snapshot) IdlePatches(id string) diag.Diagnostic {
	return diag.Warnf("these patches are kept and not used, since kit %q has no installed copy", id).
		In(s.Show(installed.PatchesDir(s.Workspace, id))).
		WithFix("They apply again if you install it without --link. Otherwise delete the folder.")
}

// patchFolder makes a folder hold exactly these patches. Files of other sorts stay.
func (b *builder) patchFolder(dir string, files *tree.Tree) error {
	old, err := installed.ScanPatches(b.Workspace, dir)
	if err != nil || len(old.Files)+len(files.Files) == 0 {
		return err
	}
	place, err := b.Resolve(dir)
	if err != nil {
		return err
	}
	for _, f := range files.Files {
		// A larger file could not be read back.
		if err := limit.File.Check(b.Show(path.Join(dir, f.Path)), f.Size); err != nil {
			return err
		}
	}
	return b.replaceFiles(place.Path, old, files)
}

// replaceFiles plans the changes from old to files in a folder of kit's, and removes the folders that they empty.
func (b *builder) replaceFiles(dir string, old, files *tree.Tree) error {
	changes, err := b.copyChanges(dir, old, files)
	b.plan.Changes = append(b.plan.Changes, changes...)
	for _, change := range changes {
		parent := path.Dir(change.Path)
		for ; change.New == nil && parent != b.State && parent != "."; parent = path.Dir(parent) {
			b.plan.Prune = append(b.plan.Prune, parent)
		}
	}
	return err
}
