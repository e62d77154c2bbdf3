package flowrun

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
)

// The functions here serve hooks and relays. None loads a kit.

// Drive records that a conversation drives the run, unless it already does.
func Drive(w *workspace.Workspace, status *flow.Status, conversation string) error {
	if conversation == "" || conversation == status.Conversation {
		return nil
	}
	return note(w, status.Run, flow.Event{Type: flow.EventDriven, Conversation: conversation})
}

// NoteSpoke records that the user has written to the agent that drives a run.
func NoteSpoke(w *workspace.Workspace, id string) error {
	return note(w, id, flow.Event{Type: flow.EventSpoke, Moment: time.Now().UnixNano()})
}

// hasOnlyAnswered reports whether the user has spoken, and the agent has since left the run and all files alone.
func hasOnlyAnswered(ctx context.Context, w *workspace.Workspace, status *flow.Status) bool {
	if status.Spoke == 0 {
		return false
	}
	tree, err := newBench(ctx, newRunner(w, status.Run, nil)).look()
	if err != nil {
		return false
	}
	since := status.Spoke
	isNewer := func(f treehash.File) bool { return f.Modified >= since }
	working, _ := afero.ReadDir(w.FS, manifest.WorkDir+status.Run)
	return !slices.ContainsFunc(tree.Files, isNewer) &&
		!slices.ContainsFunc(working, func(f os.FileInfo) bool { return f.ModTime().UnixNano() >= since })
}

// HoldStop decides whether an agent that wants to stop is sent back to the run, and counts the stop if so.
func HoldStop(ctx context.Context, w *workspace.Workspace, status *flow.Status) (hold bool, err error) {
	if !status.Actionable() || status.Stops >= flow.MaxStops || hasOnlyAnswered(ctx, w, status) {
		return false, nil
	}
	err = note(w, status.Run, flow.Event{Type: flow.EventStopped})
	return err == nil, err
}

// ApproveInChat records a typed "approve" for all that the run has asked for, and returns those questions.
func ApproveInChat(ctx context.Context, w *workspace.Workspace, id string) ([]flow.Check, *flow.Status, error) {
	var asked []flow.Check
	run := Run{Workspace: w, ID: id, Person: flow.Chat}
	status, err := run.Do(ctx, func(m flow.Machine) (err error) {
		asked, err = m.Approve("")
		return err
	})
	return asked, status, err
}

// NoteRelay records that a step was handed to another agent, or how that ended.
func NoteRelay(w *workspace.Workspace, id, step string, relay flow.Relay) error {
	return note(w, id, flow.Event{Type: flow.EventRelayed, Step: step, Relay: &relay})
}

// note records an event that does not move the run, and so need not wait until another command has ended.
func note(w *workspace.Workspace, id string, e flow.Event) error {
	log, err := runlog.Load(w, id)
	if err != nil {
		return err
	}
	return log.Record(e)
}
