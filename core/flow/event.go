package flow

import "time"

// EventType says what happened.
type EventType string

// The types of event.
const (
	EventStarted EventType = "started"
	// EventBegan says that a command has started. EventObserved records its result, or what an artifact held.
	EventBegan    EventType = "began"
	EventObserved EventType = "observed"
	EventClaimed  EventType = "claimed"
	EventApproved EventType = "approved"
	EventWaived   EventType = "waived"
	// EventAdmitted is the agent's request that a person accept a gap. EventAccepted is that person's yes,
	// to a gap or to the concerns that an expectation has raised.
	EventAdmitted EventType = "admitted"
	EventAccepted EventType = "accepted"
	// EventTargeted names tests that failed at the base already, and that the run is to make pass.
	EventTargeted EventType = "targeted"
	// EventAsked replaces the questions that a person is asked, which may be none.
	EventAsked EventType = "asked"
	// EventRefused says why a gate held the run.
	EventRefused EventType = "refused"
	EventPassed  EventType = "passed"
	// EventRouted sends the run back. EventExhausted blocks it instead, as the gate has no attempt left.
	EventRouted    EventType = "routed"
	EventExhausted EventType = "exhausted"

	EventPaused    EventType = "paused"
	EventResumed   EventType = "resumed"
	EventCancelled EventType = "cancelled"
	// EventReopened takes a completed run back to its last gate.
	EventReopened EventType = "reopened"
	EventPromoted EventType = "promoted"
	EventArchived EventType = "archived"

	// EventDriven names the conversation that drives the run, and EventStopped counts a stop that was refused.
	EventDriven  EventType = "driven"
	EventStopped EventType = "stopped"
	EventRelayed EventType = "relayed"
	// EventSpoke says that the user has written to the agent in the middle of a step.
	EventSpoke EventType = "spoke"
	// EventImported starts the part of the log that was written in this clone.
	EventImported EventType = "imported"
)

// Event is one entry of a run's log. Each type uses a few of the fields.
type Event struct {
	Type EventType `json:"type"`
	Time time.Time `json:"time"`

	Run    string      `json:"run,omitempty"`
	Goal   string      `json:"goal,omitempty"`
	Flow   *Definition `json:"flow,omitempty"`
	Base   *Base       `json:"base,omitempty"`
	Inputs Inputs      `json:"inputs,omitempty"`
	// Reached settles the steps that a start, a pass or a route leads to.
	Reached []Reached `json:"reached,omitempty"`
	// Changed has the ids of the files that the run has changed when it comes to a pass that bounds its changes,
	// or when an agent cancels it.
	Changed map[string]string `json:"changed,omitempty"`

	Step     string    `json:"step,omitempty"`
	Expect   string    `json:"expect,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Asks     []string  `json:"asks,omitempty"`
	// Lines has the reasons of a refusal, or the names of targets.
	Lines []string `json:"lines,omitempty"`
	// Code is the digest of the run's changes, where a question or the next step is about the code,
	// and when the run completes.
	Code string `json:"code,omitempty"`
	// Changes is what the run had changed when it completed.
	Changes *Changes `json:"changes,omitempty"`
	// Moment is the exact time at which the user spoke, in nanoseconds.
	Moment int64 `json:"moment,omitempty"`
	// Idle means that the agent has changed nothing since a command last ran, so a new hash is no progress.
	Idle  bool   `json:"idle,omitempty"`
	Route *Route `json:"route,omitempty"`
	// Note is a claim's note, or a reason.
	Note string `json:"note,omitempty"`
	// By is the way in which a person spoke. It is empty for anyone else.
	By    Channel  `json:"by,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Process is the id of the kit that runs a command.
	Process int `json:"process,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	Relay        *Relay `json:"relay,omitempty"`
}

// Channel is a way in which a person can speak to a run.
type Channel string

// The channels.
const (
	Terminal Channel = "terminal"
	Chat     Channel = "chat"
)

// Route is a return to a step.
type Route struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Reason string `json:"reason"`
	Note   string `json:"note,omitempty"`
	Output string `json:"output,omitempty"`
	// Artifacts has the hash of each artifact of the target, of which one must change.
	Artifacts map[string]string `json:"artifacts,omitempty"`
}

// Relay is the handing of a step to another agent's program.
type Relay struct {
	Adapter string `json:"adapter"`
	// Outcome is empty when the program starts, and then says how it ended.
	Outcome string `json:"outcome,omitempty"`
	// Session is the other agent's conversation, and Output the file with what it printed.
	Session string `json:"session,omitempty"`
	Output  string `json:"output,omitempty"`
	// Claims has the notes of the claims that the agent has made in a worktree of its own.
	Claims map[string]string `json:"claims,omitempty"`
}
