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
	// EventAsked replaces the approvals that a person is asked for, which may be none.
	EventAsked  EventType = "asked"
	EventPassed EventType = "passed"
	// EventRouted sends the run back. EventExhausted blocks it instead, as the gate has no attempt left.
	EventRouted    EventType = "routed"
	EventExhausted EventType = "exhausted"

	EventPaused    EventType = "paused"
	EventResumed   EventType = "resumed"
	EventCancelled EventType = "cancelled"
	EventPromoted  EventType = "promoted"
	EventArchived  EventType = "archived"

	// EventDriven names the conversation that drives the run, and EventStopped counts a stop that was refused.
	EventDriven  EventType = "driven"
	EventStopped EventType = "stopped"
	EventRelayed EventType = "relayed"
)

// Event is one entry of a run's log. Each type uses a few of the fields.
type Event struct {
	Type EventType `json:"type"`
	Time time.Time `json:"time"`

	Run  string      `json:"run,omitempty"`
	Goal string      `json:"goal,omitempty"`
	Flow *Definition `json:"flow,omitempty"`

	Step     string    `json:"step,omitempty"`
	Expect   string    `json:"expect,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Asks     []string  `json:"asks,omitempty"`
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

// Evidence is what is known of one expectation.
type Evidence struct {
	Met bool `json:"met"`
	// Hash is the hash of the working tree after a command, or of an artifact's files.
	Hash string `json:"hash,omitempty"`
	// Note says how a command ended, or holds a claim's note.
	Note string `json:"note,omitempty"`
	// Output is the file with all that a command printed.
	Output string   `json:"output,omitempty"`
	Files  []string `json:"files,omitempty"`
	// Faults has an artifact's first violations.
	Faults []string `json:"faults,omitempty"`

	// Time comes from the event.
	Time time.Time `json:"-"`
	// permanent is set once a gate has accepted the failure of a command that must fail.
	// The fix that follows makes that failure impossible to repeat, so it never goes stale.
	permanent bool
}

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
}
