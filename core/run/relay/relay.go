// Package relay hands steps of a run to another agent's headless program, and lets the gates
// judge its work. All that it knows is in the run's log, so an interrupted relay goes on where it was.
package relay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Client is the running adapter of the other agent.
type Client interface {
	PlanRelay(context.Context, sdk.RelayTurn) (sdk.RelayPlan, error)
	ReadRelay(context.Context, sdk.RelayLine) (sdk.RelayEvent, error)
}

// Relay says which steps of a run to hand to which agent.
type Relay struct {
	flowrun.Run
	Adapter string
	Client  Client
	// Through is the last step to hand over. With none, that is the current one.
	Through string
	// Rounds bounds the tries at one step, and Timeout each of them.
	Rounds  int
	Timeout time.Duration
	// tree is set if the run is that of one pass, in a worktree of its own.
	tree *worktree.Tree
	// onOutput, if set, is called for each line that the program prints.
	onOutput func()
}

// How a round can end. The first three also end the relay.
const (
	Passed     = "passed"
	Waiting    = "waiting"
	HandedBack = "handed_back"
	unmet      = "unmet"
	failed     = "failed"
	// merged means that a pass's work has come back from its worktree, and awaits the gate.
	merged = "merged"
)

// Result is how a relay ended, and where that leaves the run.
type Result struct {
	*flow.Status
	Adapter string `json:"adapter"`
	// Ending is "passed", "waiting" for a person, or "handed_back".
	Ending string `json:"ending"`
	// Rounds counts those of the last step.
	Rounds  int    `json:"rounds"`
	Session string `json:"session,omitempty"`
	// Output is the file with what the program printed in its last round.
	Output string `json:"output"`
	// Message is the other agent's last message, which nothing has checked.
	Message string `json:"message,omitempty"`
	// Gate is the outcome of the last gate that was checked. With jobs, there may be none.
	Gate *flow.Outcome `json:"gate"`
	// Jobs has the passes that were given to agents at once.
	Jobs []*Job `json:"jobs,omitempty"`

	// isUnstarted means that the run was held, or sent back, before an agent began.
	isUnstarted bool
}

// Refused reports whether the relay ended short of its goal.
func (r *Result) Refused() bool { return r.Ending != Passed }

const lockFile = "relay.lock"

// UnderWay reports whether a run is being relayed now.
func UnderWay(w *workspace.Workspace, run string) bool { return runlog.IsLocked(w, run, lockFile) }

// Do relays until the last step has passed, a person is needed, or the rounds are used up.
func (r Relay) Do(ctx context.Context) (*Result, error) {
	log, unlock, err := r.open()
	if err != nil {
		return nil, err
	}
	defer unlock()
	result := &Result{Status: log.Status(), Adapter: r.Adapter}
	log, err = r.catchUp(ctx, result)
	if err != nil || result.isUnstarted {
		return result, err
	}
	first, last := result.Position, cmp.Or(r.Through, result.Step)
	result.Session, result.Rounds = r.unfinished(log.Relays, result.Step)
	if err := r.checkAgent(ctx); err != nil {
		return nil, err
	}
	// An interrupted relay has left its own changes in the tree.
	if result.Session == "" && r.tree == nil {
		if err := r.checkCleanTree(ctx); err != nil {
			return nil, err
		}
	}
	findings := ""
	for {
		step := result.Step
		if err := r.round(ctx, result, findings); err != nil {
			return nil, err
		}
		moved, err := r.judge(ctx, step)
		if err != nil {
			return nil, err
		}
		result.Status, result.Gate = moved.Status, moved.Outcome
		result.Ending = r.ending(result, step, first)
		findings = unmetText(moved.Outcome)
		if err := r.record(step, result, result.Ending); err != nil {
			return nil, err
		}
		goesOn := result.Ending == unmet || result.Ending == Passed && liesAhead(result.Status, last)
		if !goesOn {
			return result, nil
		}
		if result.Step != step {
			result.Rounds = 0
		}
	}
}

// open loads a run that has something to relay, and keeps other relays from it until unlock is called.
func (r Relay) open() (log *runlog.Log, unlock func(), err error) {
	lock := flock.New(r.Workspace.Abs(runlog.Dir(r.Workspace, r.ID, lockFile)))
	isLocked, err := lock.TryLock()
	if err != nil {
		return nil, nil, err
	}
	if !isLocked {
		return nil, nil, diag.Errorf("run %s is being relayed already", r.ID).
			WithFix("Wait for that `kit flow relay` to end.")
	}
	log, err = runlog.Load(r.Workspace, r.ID)
	if err != nil {
		lock.Close()
		return nil, nil, err
	}
	log.ForgetInterrupted()
	if err := r.checkWorkIsLeft(log.Status()); err != nil {
		lock.Close()
		return nil, nil, err
	}
	return log, func() { lock.Close() }, nil
}

func (r Relay) checkWorkIsLeft(s *flow.Status) error {
	if !s.Actionable() || s.Running != nil {
		return diag.Errorf("there is nothing to relay: %s", s.Headline()).WithFix("%s", s.Advice())
	}
	if r.Through != "" && !liesAhead(s, r.Through) {
		return diag.Errorf("no step %q lies ahead in run %s", r.Through,
			s.Run).Suggest(r.Through, s.Steps[s.Position:])
	}
	return nil
}

// liesAhead reports whether a run has yet to leave a step, or the last of its passes.
func liesAhead(s *flow.Status, name string) bool {
	return slices.ContainsFunc(s.Steps[s.Position:], func(step string) bool {
		return step == name || flow.Declared(step) == name
	})
}

// unfinished returns the conversation of an interrupted relay of the step, and the rounds that it has used.
func (r Relay) unfinished(events []flow.Event, step string) (session string, rounds int) {
	for _, e := range events {
		outcome := e.Relay.Outcome
		ended := outcome == Passed || outcome == Waiting || outcome == HandedBack
		switch {
		case e.Relay.Adapter != r.Adapter || e.Step != step || ended:
			session, rounds = "", 0
		case outcome == unmet:
			session = e.Relay.Session
			rounds++
		default:
			session = e.Relay.Session
		}
	}
	return session, rounds
}

// judge evaluates the step's gate, unless someone has moved the run during the round.
func (r Relay) judge(ctx context.Context, step string) (*flowrun.Moved, error) {
	now, err := runlog.Status(r.Workspace, r.ID)
	if err != nil {
		return nil, err
	}
	if now.Step != step || now.Phase != flow.Active {
		return &flowrun.Moved{Status: now, Outcome: &flow.Outcome{From: step}}, nil
	}
	return r.Next(ctx, flowrun.Word{})
}

// ending says what follows a round at a step. The steps before first belong to whoever started the relay.
func (r Relay) ending(result *Result, step string, first int) string {
	from := slices.Index(result.Steps, step)
	switch {
	case from >= 0 && result.Position > from && (result.Phase == flow.Active || result.Phase == flow.Completed):
		return Passed
	case !result.Actionable():
		return Waiting
	case result.Position < first, result.Position == from && result.Rounds >= r.Rounds:
		return HandedBack
	case result.Gate.Move == flow.MoveRoutedBack && result.Position == from && result.Attempts >= result.MaxAttempts:
		// One more failure would block the run, so the last attempt is left to whoever started the relay.
		return HandedBack
	}
	return unmet
}

func (r Relay) record(step string, result *Result, outcome string) error {
	relay := flow.Relay{Adapter: r.Adapter, Outcome: outcome, Session: result.Session, Output: result.Output}
	return flowrun.NoteRelay(r.Workspace, r.ID, step, relay)
}
