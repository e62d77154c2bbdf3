package relay

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/plugins/sdk"
)

const (
	// maxLine bounds a line that is read, and maxMessage what is shown of the agent's text.
	maxLine    = 16 << 20
	maxMessage = 2000
	// keptOutput is how much of a turn's output the log keeps from its start, and again from its end.
	keptOutput = 8 << 20
)

// round has the other agent take a turn at the current step.
func (r Relay) round(ctx context.Context, result *Result, findings string) error {
	result.Rounds++
	rounds := max(r.Rounds, result.Rounds)
	r.Progress(fmt.Sprintf("Relaying %s to %s, round %d of %d.", result.Step, r.Adapter, result.Rounds, rounds))
	resumed := result.Session != ""
	seen, err := r.turn(ctx, result, findings)
	if err != nil && resumed && seen.lostConversation {
		r.Progress("Its conversation cannot be resumed, so a new one starts.")
		result.Session = ""
		_, err = r.turn(ctx, result, findings)
	}
	if err != nil {
		_ = r.record(result.Step, result, failed) // the cause matters more than a failure to record it
	}
	return err
}

// turnOutput is what kit has learnt from the program's output so far.
type turnOutput struct {
	sync.Mutex
	sdk.RelayEvent
	lines      int
	lastStderr string
	// lostConversation means that the program failed before it named a conversation.
	lostConversation bool
}

// turn runs the other agent's program once.
func (r Relay) turn(ctx context.Context, result *Result, findings string) (*turnOutput, error) {
	seen := &turnOutput{}
	status := flowrun.WithModels(r.Workspace, result.Status)
	plan, err := r.Client.PlanRelay(ctx, sdk.RelayTurn{Session: result.Session, Model: status.Task.Models[r.Adapter]})
	if err != nil {
		return seen, err
	}
	// Such a program has no shell, and so no use for the packages that its worktree has links to.
	if plan.FollowsLinks && r.tree != nil {
		if err := r.tree.TakeBack(ctx); err != nil {
			return seen, err
		}
		defer func() { _ = r.tree.Lend(ctx) }() // Without them the gate fails, and says why.
	}
	if err := checkConfinement(plan, r.Workspace.Top); err != nil {
		return seen, err
	}
	argv, removeSettings, err := commandLine(plan)
	if err != nil {
		return seen, err
	}
	defer removeSettings()
	name := fmt.Sprintf("relay-%s-%d.log", result.Step, result.Rounds)
	result.Output = runlog.Dir(r.Workspace, r.ID, "output", name)
	if err := r.record(result.Step, result, ""); err != nil {
		return seen, err
	}
	if err := r.Workspace.FS.MkdirAll(path.Dir(result.Output), 0o777); err != nil {
		return seen, err
	}
	file, err := r.Workspace.FS.OpenFile(result.Output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return seen, err
	}
	defer file.Close()
	log := headtail.NewLog(file, keptOutput)
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	read := func(line sdk.RelayLine) {
		if r.onOutput != nil && !line.Stderr {
			r.onOutput()
		}
		if err := r.read(running, line, seen, result); err != nil {
			abort(err)
		}
	}
	stdout := &lineWriter{each: func(text []byte) { read(sdk.RelayLine{Text: text}) }}
	stderr := &lineWriter{each: func(text []byte) { read(sdk.RelayLine{Text: text, Stderr: true}) }}
	stop := flowrun.Heartbeat(func(elapsed time.Duration) {
		seen.Lock()
		defer seen.Unlock()
		activity := cmp.Or(seen.Activity, "is at work")
		r.Progress(fmt.Sprintf("After %s and %d events, %s %.80s.", elapsed, seen.lines, r.Adapter, activity))
	})
	ended, err := proc.Run(running, proc.Command{
		Argv: argv, Dir: r.Workspace.Top,
		Env:    append(plan.Env, runlog.RunEnv+"="+r.ID),
		Stdin:  strings.NewReader(brief(status, findings)),
		Stdout: io.MultiWriter(log, stdout), Stderr: io.MultiWriter(log, stderr),
		Timeout: r.Timeout, Tether: true,
	})
	stop()
	_ = log.Flush() // the outcome does not rest on the log
	stdout.flush()
	stderr.flush()
	result.Message = fmt.Sprintf("%.*s", maxMessage, strings.TrimSpace(seen.Message))
	const again = "Run the same command to go on, or do the step yourself."
	switch {
	case ctx.Err() != nil:
		return seen, diag.Errorf("the relay was interrupted").WithFix(again)
	case err != nil:
		return seen, cmp.Or(context.Cause(running), err)
	case seen.Ending == sdk.RelaySucceeded:
		return seen, nil
	case seen.Ending == sdk.RelaySignedOut:
		return seen, diag.Errorf("%s is not signed in", plan.Program).WithFix("%s", plan.SignIn)
	case ended.TimedOut:
		return seen, diag.Errorf("%s was ended after %s", plan.Program, r.Timeout).
			In(result.Output).WithFix(again + " --timeout allows more time.")
	}
	seen.lostConversation = seen.Session == ""
	fault := diag.Errorf("%s ended, with status %d, and did not report success", plan.Program, ended.Status)
	if said := cmp.Or(seen.Cause, seen.lastStderr); said != "" {
		fault = fault.WithDetail("It said: %.500q", said)
	}
	return seen, fault.In(result.Output).WithFix(again)
}

// read takes in one line, and records the conversation as soon as it is named.
func (r Relay) read(ctx context.Context, line sdk.RelayLine, seen *turnOutput, result *Result) error {
	event, err := r.Client.ReadRelay(ctx, line)
	if err != nil {
		return err
	}
	seen.Lock()
	defer seen.Unlock()
	seen.lines++
	if line.Stderr {
		seen.lastStderr = string(line.Text)
	}
	if event.Activity != "" {
		seen.Activity = event.Activity
		seen.Message = ""
	}
	if event.Message != "" && !event.Continues {
		seen.Message = ""
	}
	if len(seen.Message) < 4*maxMessage {
		seen.Message += event.Message
	}
	// A bare failure does not replace its known cause, which may have come on the other stream.
	if event.Ending != "" && (event.Ending != sdk.RelayFailed || seen.Ending != sdk.RelaySignedOut) {
		seen.Ending, seen.Cause = event.Ending, event.Cause
	}
	// The id goes on a command line, where it must not be taken for a flag.
	if runlog.CheckID(event.Session) != nil {
		return nil
	}
	seen.Session = event.Session
	if result.Session == event.Session {
		return nil
	}
	result.Session = event.Session
	return r.record(result.Step, result, "")
}

// lineWriter passes on each line that is written to it.
type lineWriter struct {
	each    func([]byte)
	partial []byte
}

func (l *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.partial = append(l.partial, piece[:min(len(piece), maxLine-len(l.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lineWriter) flush() {
	if line := bytes.TrimSpace(l.partial); len(line) > 0 {
		l.each(line)
	}
	l.partial = nil
}
