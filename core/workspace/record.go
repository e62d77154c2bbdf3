package workspace

import (
	"errors"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/linejson"
	"github.com/kit/kit/core/record"
	"github.com/kit/kit/plugins/sdk"
)

// Record reads activation.json. A workspace without one has an empty record.
func (w *Workspace) Record() (*record.Record, error) {
	text, err := w.ReadState(RecordFile)
	if err != nil {
		return nil, err
	}
	owned, err := record.Decode(w.Show(w.Path(RecordFile)), text)
	return owned, w.withWayOut(err, "activate", "Output that is already there then counts as yours.")
}

// withWayOut adds to the error for a damaged file what to do if there is no version to restore.
func (w *Workspace) withWayOut(err error, command, cost string) error {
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
