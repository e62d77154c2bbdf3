package runlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// format 2 has the base and the events that go with it. A log of format 1 is read as it is.
const format = 2

// entry is a line of the log. Only the first line has the format. Lines are numbered, so that a missing one shows.
type entry struct {
	Format int `json:"format,omitempty"`
	N      int `json:"n"`
	flow.Event
}

// replay is the state that the whole lines read so far lead to.
type replay struct {
	flow.State
	lines int
	size  int64
	sum   uint32
}

// read applies the lines that follow those read before.
// It ignores a last line that was cut short, since no command has reported that event as done.
func (r *replay) read(file string, data []byte) error {
	for line := range bytes.Lines(data) {
		if line[len(line)-1] != '\n' {
			break
		}
		var e entry
		err := json.Unmarshal(line, &e)
		if err := version.CheckFormat(file, e.Format, format); err != nil {
			return err
		}
		if err == nil && e.N != r.lines+1 {
			err = fmt.Errorf("event %d stands in the place of event %d", e.N, r.lines+1)
		}
		if err == nil {
			err = r.Apply(e.Event)
		}
		if err != nil {
			return diag.Errorf("the log of this run is damaged: %v", err).
				At(diag.Position{File: file, Line: r.lines + 1}).
				WithFix("To go on from the event before, delete this line and all after it. " +
					"To give the run up, delete its folder.")
		}
		r.count(line)
	}
	return nil
}

func (r *replay) count(line []byte) {
	r.lines++
	r.size += int64(len(line))
	r.sum = crc32.Update(r.sum, crc32.IEEETable, line)
}

// encode returns the next line.
func (r *replay) encode(e flow.Event) ([]byte, error) {
	next := entry{N: r.lines + 1, Event: e}
	if r.lines == 0 {
		next.Format = format
	}
	var line bytes.Buffer
	err := textcodec.NewJSONEncoder(&line).Encode(next)
	return line.Bytes(), err
}
