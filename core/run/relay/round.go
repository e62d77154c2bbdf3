package relay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/run/caller"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

const (
	probeTimeout = 30 * time.Second
	// maxLine bounds a line that is read, and maxMessage what is shown of the agent's text.
	maxLine    = 16 << 20
	maxMessage = 2000
	// keptOutput is how much of a turn's output the log keeps from its start, and again from its end.
	keptOutput = 8 << 20
)

// ready checks that the other agent can start, and on a tree in which its changes will stand out.
func (r Relay) ready(ctx context.Context, resuming bool) error {
	getenv := r.Workspace.Machine.Getenv
	if getenv(runlog.RunEnv) != "" {
		return diag.Errorf("a relay cannot start inside a relay or a gate").WithFix("Do the step yourself.")
	}
	if host, _ := caller.Agent(getenv); host == r.Adapter {
		return diag.Errorf("cannot relay to %s from inside it", host).WithFix("Do the step yourself, or name another adapter.")
	}
	plan, err := r.Client.PlanRelay(ctx, sdk.RelayTurn{})
	if err != nil {
		return err
	}
	switch probe, err := proc.Run(ctx, proc.Command{Argv: append([]string{plan.Program}, plan.VersionArgs...), Dir: r.Workspace.Top, Timeout: probeTimeout}); {
	case err != nil && probe.Status == proc.NotFound:
		return diag.Errorf("%s is not installed, or not on PATH", plan.Program).WithFix("%s", plan.Install)
	case !probe.OK():
		return diag.Errorf("%s is installed, but does not run", plan.Program).
			WithDetail("`%s %s` failed with status %d.",
				shell.Quote(plan.Program), shell.Join(plan.VersionArgs), probe.Status).
			WithFix("%s", plan.Install)
	case resuming:
		return nil
	}
	if git.Find(r.Workspace.Top, os.Lstat) == nil {
		return diag.Errorf("a relay needs a git repository, to keep your work apart from the other agent's").
			WithFix("Run `git init`, and commit.")
	}
	changes, err := git.Run(ctx, r.Workspace.Top, "", "status", "--short", "--untracked-files=normal", "--", ".")
	if err != nil {
		return err
	}
	if changes != "" {
		return diag.Errorf("a relay starts from a clean working tree").WithDetail("%.500s", changes).
			WithFix("Commit these changes first.")
	}
	return nil
}

// round has the other agent take a turn at the current step.
func (r Relay) round(ctx context.Context, result *Result, findings string) error {
	result.Rounds++
	r.Progress(fmt.Sprintf("Relaying %s to %s, round %d of %d.", result.Step, r.Adapter, result.Rounds, max(r.Rounds, result.Rounds)))
	resumed := result.Session != ""
	t, err := r.turn(ctx, result, findings)
	if err != nil && resumed && t.lostConversation {
		r.Progress("Its conversation cannot be resumed, so a new one starts.")
		result.Session = ""
		_, err = r.turn(ctx, result, findings)
	}
	if err != nil {
		// The cause matters more than a failure to record it.
		return cmp.Or(err, r.record(result.Step, result, failed))
	}
	return nil
}

// reading is what has been made of the program's output so far.
type reading struct {
	sync.Mutex
	sdk.RelayEvent
	lines     int
	complaint string
	// lostConversation means that the program failed before it named a conversation.
	lostConversation bool
}

func (r Relay) turn(ctx context.Context, result *Result, findings string) (*reading, error) {
	seen, status := &reading{}, flowrun.WithModels(r.Workspace, result.Status)
	plan, err := r.Client.PlanRelay(ctx, sdk.RelayTurn{Session: result.Session, Model: status.Task.Models[r.Adapter]})
	if err != nil {
		return seen, err
	}
	result.Output = runlog.Dir(r.Workspace, r.ID, "output", fmt.Sprintf("relay-%s-%d.log", result.Step, result.Rounds))
	if err := errors.Join(r.Workspace.FS.MkdirAll(path.Dir(result.Output), 0o777), r.record(result.Step, result, "")); err != nil {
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
	stream := func(stderr bool) *lines {
		return &lines{each: func(text []byte) {
			if err := r.read(running, sdk.RelayLine{Text: text, Stderr: stderr}, seen, result); err != nil {
				abort(err)
			}
		}}
	}
	stdout, stderr := stream(false), stream(true)
	stop := flowrun.Heartbeat(func(elapsed time.Duration) {
		seen.Lock()
		defer seen.Unlock()
		r.Progress(fmt.Sprintf("After %s and %d events, %s %.80s.", elapsed, seen.lines, r.Adapter, cmp.Or(seen.Activity, "is at work")))
	})
	ended, err := proc.Run(running, proc.Command{
		Argv: append([]string{plan.Program}, plan.Args...), Dir: r.Workspace.Top, Env: []string{runlog.RunEnv + "=" + r.ID},
		Stdin: strings.NewReader(brief(status, findings)), Stdout: io.MultiWriter(log, stdout), Stderr: io.MultiWriter(log, stderr),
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
		return seen, diag.Errorf("%s was ended after %s", plan.Program, r.Timeout).In(result.Output).WithFix(again + " --timeout allows more time.")
	}
	seen.lostConversation = seen.Session == ""
	return seen, diag.Errorf("%s ended, with status %d, and did not report success", plan.Program, ended.Status).In(result.Output).
		WithDetail("It said: %.500q", cmp.Or(seen.Cause, seen.complaint)).WithFix(again)
}

// read takes in one line, and records the conversation as soon as it is named.
func (r Relay) read(ctx context.Context, line sdk.RelayLine, seen *reading, result *Result) error {
	event, err := r.Client.ReadRelay(ctx, line)
	if err != nil {
		return err
	}
	seen.Lock()
	defer seen.Unlock()
	if seen.lines++; line.Stderr {
		seen.complaint = string(line.Text)
	}
	if event.Activity != "" {
		seen.Activity, seen.Message = event.Activity, ""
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
	// The id goes on a command line, where it must not pass for a flag.
	if runlog.CheckID(event.Session) != nil {
		return nil
	}
	if seen.Session = event.Session; result.Session == event.Session {
		return nil
	}
	result.Session = event.Session
	return r.record(result.Step, result, "")
}

// lines passes on each line that is written to it.
type lines struct {
	each    func([]byte)
	partial []byte
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.partial = append(l.partial, piece[:min(len(piece), maxLine-len(l.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lines) flush() {
	if line := bytes.TrimSpace(l.partial); len(line) > 0 {
		l.each(line)
	}
	l.partial = nil
}
