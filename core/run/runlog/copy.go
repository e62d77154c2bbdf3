package runlog

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/workspace"
)

// This file takes a log out of the local folder, and into it.

// Events returns all of a run's events.
func Events(w *workspace.Workspace, id string) ([]flow.Event, error) {
	text, err := afero.ReadFile(w.FS, Dir(w, id, logFile))
	if err != nil {
		return nil, err
	}
	events, _, err := Decode(w.Show(Dir(w, id, logFile)), text)
	return events, err
}

// Decode returns the events in the text of a log, and the state that they lead to. The user knows the log as file.
func Decode(file string, text []byte) (events []flow.Event, _ *flow.State, err error) {
	var r replay
	if err := r.read(file, text); err != nil {
		return nil, nil, err
	}
	if r.Flow == nil {
		return nil, nil, diag.Errorf("this is not the log of a run").In(file).WithFix("Save the run again.")
	}
	for line := range bytes.Lines(text[:r.size]) {
		var e entry
		_ = json.Unmarshal(line, &e) // The replay has read this line.
		events = append(events, e.Event)
	}
	return events, &r.State, nil
}

// Encode returns the text of a log with some events.
func Encode(events []flow.Event) (text []byte, err error) {
	var r replay
	for _, e := range events {
		line, err := r.encode(e)
		if err != nil {
			return nil, err
		}
		r.count(line)
		text = append(text, line...)
	}
	return text, nil
}

// Import makes some events the log of a run, in place of any that it has, with one more after them.
// The run's folder must exist.
func Import(w *workspace.Workspace, id string, events []flow.Event, last flow.Event) error {
	// The last event goes into the same write, so that the run is never there without it.
	last.Time = time.Now().UTC().Truncate(time.Second)
	text, err := Encode(append(events, last))
	if err != nil {
		return err
	}
	_, state, err := Decode(id, text)
	if err != nil {
		return err
	}
	if state.Phase.Open() {
		err = markOpen(w, id)
	}
	if err == nil {
		err = diskfs.Replace(w.FS, Dir(w, id, logFile), 0o666, func(file afero.File) error {
			_, err := file.Write(text)
			return err
		})
	}
	return cannotWrite(err)
}
