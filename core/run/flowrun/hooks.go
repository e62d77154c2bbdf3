package flowrun

import (
	"context"

	"github.com/kit/kit/core/flow"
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

// HoldStop decides whether an agent that wants to stop is sent back to the run, and counts the stop if so.
func HoldStop(w *workspace.Workspace, status *flow.Status) (hold bool, err error) {
	if !status.Actionable() || status.Stops >= flow.MaxStops {
		return false, nil
	}
	err = note(w, status.Run, flow.Event{Type: flow.EventStopped})
	return err == nil, err
}

// ApproveInChat records a typed "approve" for all that the run has asked for, and returns those expectations' names.
func ApproveInChat(ctx context.Context, w *workspace.Workspace, id string) ([]string, *flow.Status, error) {
	var names []string
	run := Run{Workspace: w, ID: id, Person: flow.Chat}
	status, err := run.Do(ctx, func(m flow.Machine) (err error) {
		names, err = m.Approve("")
		return err
	})
	return names, status, err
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
