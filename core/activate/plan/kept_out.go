package plan

import (
	"path"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// Where whole files and installed copies are kept out of git, a pull changes the lock and the record, and leaves
// those files as they were. Each clone therefore notes what it last wrote, to tell an old file from an edited one.

// noteInstalled keeps this clone's copy of the next lock.
func (b *builder) noteInstalled(lock []byte) error {
	if !b.next.Config.KeepsOutputOut {
		lock = nil
	}
	return b.note(path.Join(workspace.LocalDir, workspace.LockFile), lock)
}

// lastInstalled returns the pins of the copies that this clone last installed, if git does not bring those.
func (s *Snapshot) lastInstalled() *state.Lock {
	if !s.Config.KeepsOutputOut {
		return &state.Lock{}
	}
	lock, err := state.ReadLock(s.Local())
	if err != nil {
		return &state.Lock{} // An old copy then counts as edited, so nothing is lost.
	}
	return lock
}

// IsAsLastInstalled reports whether the files of an installed copy are those that this clone last put there.
func (s *Snapshot) IsAsLastInstalled(id string, files *tree.Tree) bool {
	before := *s
	before.Lock = s.lastInstalled()
	if before.Lock.Pin(id) == nil {
		return false
	}
	pin, _ := before.PinOf(id, files) // A copy that cannot be read is not as it was.
	return pin != nil
}

// CopyIsBehind is the error for a copy that is as last installed, and not as the lock says.
func (s *Snapshot) CopyIsBehind(id string) error {
	return diag.Errorf("the installed copy of kit %q is not of the version in the lock", id).
		In(s.Show(s.Path(workspace.KitsDir, id))).WithFix("Run `kit install`.")
}

// withLastWritten adds to a record what this clone's own has of whole files.
func withLastWritten(owned, local *record.Record) {
	if len(local.Files)+len(local.Kits) == 0 {
		return
	}
	hashes := make(map[string]string, len(owned.Files))
	for _, f := range owned.Files {
		hashes[f.Path] = f.Hash
	}
	for _, f := range local.Files {
		if hashes[f.Path] != f.Hash {
			f.Local = true
			owned.Files = append(owned.Files, f)
		}
	}
	owned.Kits = local.Kits
	owned.Folders = append(owned.Folders, local.Folders...)
}

// writtenHere returns the digests that a file may have been edited from. If a pull has brought another,
// only that of this clone counts.
func writtenHere(recorded []record.File) (hashes []string) {
	for _, f := range recorded {
		if f.Local {
			return []string{f.Hash}
		}
		hashes = append(hashes, f.Hash)
	}
	return hashes
}

// splitHeld divides the files of the next record. An edit that holds an update back is this clone's matter alone,
// so the committed list has what is wanted, and the local one what was last written.
func (b *builder) splitHeld(files []record.File) (committed, local []record.File, err error) {
	edits := map[string]HandEdit{}
	for _, edit := range b.plan.HandEdits {
		edits[edit.Key()] = edit
	}
	for _, f := range files {
		edit, isEdited := edits[f.Path]
		here := f
		if isEdited {
			here.Hash = edit.Written[0]
		}
		local = append(local, here)
		if isEdited && edit.Wanted == nil {
			continue
		}
		if isEdited {
			f.Hash, err = edit.Wanted.Sum()
			if err != nil {
				return nil, nil, err
			}
		}
		committed = append(committed, f)
	}
	return committed, local, nil
}
