package workspace

import "github.com/kit/kit/core/record"

// Record reads activation.json. A workspace without one has an empty record.
func (w *Workspace) Record() (*record.Record, error) {
	text, err := w.ReadState(RecordFile)
	if err != nil {
		return nil, err
	}
	return record.Decode(w.Show(w.Path(RecordFile)), text)
}
