package evals

import (
	"context"
	"encoding/json"
	"io"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// WorkerArgument makes kit call [Work]. Each script runs in a kit process of its own,
// so that it can be ended at any step, together with all that it has started.
const WorkerArgument = "__run-eval"

// event is what a worker tells: the line of a step that starts, or at last the outcome.
type event struct {
	Line    int             `json:"line,omitempty"`
	Outcome *script.Outcome `json:"outcome,omitempty"`
}

// Work reads a job, runs it and writes the events. The context must end when the process is told to stop.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	var job script.Job
	if err := json.NewDecoder(in).Decode(&job); err != nil {
		return err
	}
	events := textcodec.NewJSONEncoder(out)
	outcome := script.Run(job, func(line int) {
		_ = events.Encode(event{Line: line}) // if this fails, so does the last one
	})
	if err := events.Encode(event{Outcome: &outcome}); err != nil {
		return err
	}
	// The programs that the script has left running are ended along with the worker, so it must still be there.
	<-ctx.Done()
	return nil
}

// follow reads a worker's events until its outcome or its end. It returns the last line, and the outcome if it came.
func follow(events io.Reader) (last event) {
	decoder := json.NewDecoder(events)
	for last.Outcome == nil {
		// An event has only one of the fields, so it leaves the other as it was.
		if err := decoder.Decode(&last); err != nil {
			break
		}
	}
	return last
}
