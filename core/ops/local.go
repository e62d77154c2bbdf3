package ops

import (
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// Some output exists only because of a file that git ignores, as the rules in a personal AGENTS.override.md do.
// The committed record must be the same in every clone, so that output has a record of its own.

const localRecordFile = workspace.LocalDir + "/" + workspace.RecordFile

// readRecord returns all that kit owns in this clone.
func readRecord(w *workspace.Workspace) (*record.Record, error) {
	owned, err := state.ReadRecord(w)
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
	for _, part := range local.Parts {
		part.Local = true
		owned.Parts = append(owned.Parts, part)
	}
	owned.Shared = append(owned.Shared, local.Shared...)
	return owned, nil
}

// planLocalRecord moves the local parts out of the next record, and into their own.
func (d *draft) planLocalRecord(next *record.Record) error {
	local := &record.Record{}
	var committed []record.Part
	for _, part := range next.Parts {
		if part.Local {
			local.Parts = append(local.Parts, part)
		} else {
			committed = append(committed, part)
		}
	}
	if local.Empty() {
		return d.planState(localRecordFile, nil)
	}
	inFile := func(parts []record.Part, file record.Shared) bool {
		return slices.ContainsFunc(parts, func(part record.Part) bool { return part.Path == file.Path })
	}
	local.Shared = slices.DeleteFunc(slices.Clone(next.Shared), func(file record.Shared) bool {
		return !inFile(local.Parts, file)
	})
	next.Shared = slices.DeleteFunc(next.Shared, func(file record.Shared) bool { return !inFile(committed, file) })
	next.Parts = committed
	text, err := local.Encode()
	if err != nil {
		return err
	}
	return d.planState(localRecordFile, text)
}

// dropLinkedLocals keeps local output out of the files that a link leads to, which may be committed or lie elsewhere.
func (d *draft) dropLinkedLocals(want *plan.Want) {
	told := map[string]bool{}
	want.Parts = slices.DeleteFunc(want.Parts, func(part plan.Part) bool {
		if !part.Local {
			return false
		}
		linked, _ := d.site.Linked(part.Path) // The plan reports a path that cannot be looked at.
		if linked && !told[part.Path] {
			told[part.Path] = true
			d.report.Diagnostics.Add(diag.Warnf("a client reads this link in place of the project's file, and kit does not write through it").
				In(part.Path).WithFix("To have the kits' rules there, put a real file in its place."))
		}
		return linked
	})
}
