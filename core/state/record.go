package state

import (
	"errors"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// ReadRecord reads activation.json. A workspace without one has an empty record.
func ReadRecord(w *workspace.Workspace) (*record.Record, error) {
	text, err := w.ReadState(workspace.RecordFile)
	if err != nil {
		return nil, err
	}
	owned, err := record.Decode(w.Show(w.Path(workspace.RecordFile)), text)
	return owned, withWayOut(w, err, "activate", "Output that is already there then counts as yours.")
}

// withWayOut adds to the error for a damaged file what to do if there is no version to restore.
func withWayOut(w *workspace.Workspace, err error, command, cost string) error {
	fault, ok := errors.AsType[diag.Diagnostic](err)
	if !ok || fault.Fix != linejson.Restore {
		return err
	}
	if w.Scope == sdk.ScopeUser {
		command += " --global"
	}
	return fault.WithFix("Restore its last good version from version control, and run `kit %s`. "+
		"If there is none, delete it and run `kit %[1]s --force`. %s", command, cost)
}
