package state

import (
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// ReadRecord reads activation.json. A workspace without one has an empty record.
func ReadRecord(w *workspace.Workspace) (*record.Record, error) {
	text, err := w.ReadState(workspace.RecordFile)
	if err != nil {
		return nil, err
	}
	owned, err := record.Decode(w.Show(w.Path(workspace.RecordFile)), text)
	return owned, withRepairAdvice(w, err, "activate", "Output that is already there then counts as yours.")
}
