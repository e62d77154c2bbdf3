package kit

import (
	"github.com/kit/kit/core/internal/patch"
	"github.com/kit/kit/core/internal/tree"
)

// Patching is how a workspace has changed a kit that it installs a copy of. [Kit.Source] has the patches made.
type Patching struct {
	// Unpatched holds the kit's files without the patches. The lock pins these.
	Unpatched *tree.Tree
	// Patches lead from there to the kit's files.
	Patches patch.Set
	// Stored are the patches in the workspace's folder, and Applied those that the installed copy has.
	Stored, Applied patch.Set
	// Copy is the installed copy as it is on the disk. It is nil for a kit that comes from its source.
	Copy *tree.Tree
	// IsEdited means that a hand edit of the copy keeps one of its patches from being undone.
	IsEdited bool
	// Rewrites means that Patches are to replace the stored ones.
	Rewrites bool
}

// Unpatched returns the kit's files as they are without the workspace's patches.
func (k *Kit) Unpatched() *tree.Tree {
	if k.Patching == nil {
		return k.Source
	}
	return k.Patching.Unpatched
}

// Repatched lists the files whose patches are not those that the installed copy has.
func (k *Kit) Repatched() []string {
	if k.Patching == nil {
		return nil
	}
	return k.Patching.Patches.Differing(k.Patching.Applied)
}

// Copy returns the files of a kit that was loaded from its installed copy, as they are on the disk.
func (k *Kit) Copy() *tree.Tree {
	if k.Patching == nil {
		return k.Source
	}
	return k.Patching.Copy
}
