package plan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Some output exists only because of a file that git ignores, as the rules in a personal AGENTS.override.md do.
// The committed record must be the same in every clone, so that output has a record of its own.

const localRecordFile = workspace.LocalDir + "/" + workspace.RecordFile

// readRecord returns all that kit owns in this clone.
func readRecord(w *workspace.Workspace) (*record.Record, error) {
	owned, err := state.ReadOwnedRecord(w)
	if err != nil {
		return nil, err
	}
	text, err := w.ReadState(localRecordFile)
	if err != nil {
		return nil, err
	}
	local, err := record.Decode(w.Show(w.Path(localRecordFile)), text)
	if err != nil {
		return nil, err
	}
	if text == nil {
		local = copiedOverrides(w, owned)
	}
	for _, part := range local.Parts {
		part.Local = true
		owned.Parts = append(owned.Parts, part)
	}
	owned.Shared = append(owned.Shared, local.Shared...)
	withLastWritten(owned, local)
	return owned, nil
}

// copiedOverrides stands in for a local record that is missing, as in a new worktree into which someone has copied
// their override of an instruction file. Its blocks are the same as those of the committed file.
func copiedOverrides(w *workspace.Workspace, owned *record.Record) *record.Record {
	local := &record.Record{}
	for _, file := range owned.Shared {
		extension := path.Ext(file.Path)
		override := strings.TrimSuffix(file.Path, extension) + ".override" + extension
		if file.Format != splice.Text || w.Scope != sdk.ScopeProject || slices.Contains(owned.Paths(), override) {
			continue
		}
		info, _ := paths.Lstat(w.FS, override) // What cannot be read holds no block that kit could remove.
		if info == nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := tree.ReadFile(w.FS, override, info.Size())
		before := len(local.Parts)
		for _, part := range owned.Parts {
			if part.Path == file.Path && bytes.Contains(text, []byte("kit:begin "+part.Key[0]+" ")) {
				part.Path = override
				local.Parts = append(local.Parts, part)
			}
		}
		if len(local.Parts) > before {
			local.Shared = append(local.Shared, record.Shared{Path: override, Format: file.Format, Made: file.Made})
		}
	}
	return local
}

// localRecord moves the local parts out of the next record, and into their own.
func (b *builder) localRecord(next *record.Record) error {
	local := &record.Record{}
	if b.next.Config.KeepsOutputOut {
		var err error
		local.Kits, local.Folders = next.Kits, next.Folders
		next.Files, local.Files, err = b.splitHeld(next.Files)
		if err != nil {
			return err
		}
	}
	var committed []record.Part
	for _, part := range next.Parts {
		if part.Local {
			local.Parts = append(local.Parts, part)
		} else {
			committed = append(committed, part)
		}
	}
	if local.Empty() {
		return b.stateFile(localRecordFile, nil)
	}
	inFile := func(parts []record.Part, file record.Shared) bool {
		return slices.ContainsFunc(parts, func(part record.Part) bool { return part.Path == file.Path })
	}
	local.Shared = slices.DeleteFunc(slices.Clone(next.Shared), func(file record.Shared) bool {
		return !inFile(local.Parts, file)
	})
	next.Shared = slices.DeleteFunc(slices.Clone(next.Shared), func(file record.Shared) bool {
		return !inFile(committed, file)
	})
	next.Parts = committed
	text, err := local.Encode()
	if err != nil {
		return err
	}
	return b.note(localRecordFile, text)
}
