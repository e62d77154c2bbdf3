package evals

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

func (r runner) run(ctx context.Context, e *eval) (Result, error) {
	result := Result{Name: e.name, File: e.shown}
	if e.script == nil {
		result.Outcome = script.Outcome{Status: script.Skipped, Reason: e.whySkipped}
		return result, nil
	}
	data, err := e.script.Read()
	if err != nil {
		return result, err
	}
	text, err := textfile.Decode(e.shown, data)
	if faults := diag.From(err); len(faults) > 0 {
		result.Outcome = script.Outcome{Status: script.Failed, Line: faults[0].Line, Reason: faults[0].Summary}
		return result, nil
	}
	start := time.Now()
	result.Outcome, err = r.inScratch(ctx, string(text))
	result.Seconds = float64(time.Since(start).Milliseconds()) / 1000
	return result, err
}

// inScratch runs a script in a temporary folder, and removes that.
func (r runner) inScratch(ctx context.Context, text string) (outcome script.Outcome, err error) {
	made, err := os.MkdirTemp("", "kit-eval")
	if err != nil {
		return outcome, fmt.Errorf("make a temporary folder: %w", err)
	}
	dir := scratch(r.machine.Abs(made))
	defer func() { err = errors.Join(err, dir.remove()) }()
	if err := dir.prepare(r.machine, r.Program); err != nil {
		return outcome, err
	}
	return r.inWorker(ctx, script.Job{
		Text: text, Dir: string(dir), Bin: dir.bin(), Deadline: time.Now().Add(r.Timeout), Verbose: r.Verbose,
		Env: []string{
			source.TestedIDVariable + "=" + r.id, source.TestedDirVariable + "=" + r.Dir,
			"TMPDIR=" + dir.temp(), "TMP=" + dir.temp(), "TEMP=" + dir.temp(),
		},
	})
}

// inWorker gives a job to a worker, and ends the worker when it has answered or when the time is up.
func (r runner) inWorker(ctx context.Context, job script.Job) (script.Outcome, error) {
	var input, complaints bytes.Buffer
	if err := textcodec.NewJSONEncoder(&input).Encode(job); err != nil {
		return script.Outcome{}, err
	}
	working, end := context.WithCancel(ctx)
	defer end()
	events, output := io.Pipe()
	told := make(chan event)
	go func() {
		last := follow(events)
		events.Close()
		end()
		told <- last
	}()
	ended, err := proc.Run(working, proc.Command{
		Argv: []string{r.Program, WorkerArgument}, Dir: job.Dir, Timeout: r.Timeout, Tether: true,
		Stdin: &input, Stdout: output, Stderr: &complaints,
	})
	output.Close()
	last := <-told
	switch {
	case ctx.Err() != nil:
		return script.Outcome{}, ctx.Err()
	case time.Now().After(job.Deadline):
		return r.timedOut(job, last), nil
	case last.Outcome != nil:
		return *last.Outcome, nil
	case err != nil:
		return script.Outcome{}, err
	}
	reason := fmt.Sprintf("the process that ran the script ended with status %d", ended.Status)
	return script.Outcome{Status: script.Failed, Line: last.Line, Reason: reason, Output: complaints.String()}, nil
}

func (r runner) timedOut(job script.Job, last event) script.Outcome {
	reason := fmt.Sprintf("the script took more than %s, which is the limit that --timeout sets", r.Timeout)
	outcome := script.Outcome{Status: script.Failed, Line: last.Line, Reason: reason}
	if last.Outcome != nil {
		outcome.Output = last.Outcome.Output
	} else if last.Line > 0 {
		// The step did not end when it was told to, so its output is lost.
		outcome.Output = "> " + strings.Split(job.Text, "\n")[last.Line-1] + "\n"
	}
	return outcome
}
