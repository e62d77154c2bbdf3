package hooks

import (
	"cmp"

	"github.com/kit/kit/plugins/sdk"
)

// Reply is a verdict in Claude Code's protocol, of which most clients speak a part.
type Reply struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Notice   string   `json:"systemMessage,omitempty"`
	Specific Specific `json:"hookSpecificOutput,omitzero"`
}

// Specific is the part of a reply that depends on the event.
type Specific struct {
	Event            string `json:"hookEventName,omitempty"`
	Permission       string `json:"permissionDecision,omitempty"`
	PermissionReason string `json:"permissionDecisionReason,omitempty"`
	Context          string `json:"additionalContext,omitempty"`
	Decision         string `json:"decision,omitempty"`
	Reason           string `json:"reason,omitempty"`
}

// Asking says whether a client can leave a tool call for the person to decide.
type Asking bool

// The two kinds of client.
const (
	CanAsk    Asking = true
	CannotAsk Asking = false
)

// Fit adjusts a verdict to an event and a client. A block always has a reason, since
// some clients ignore one without. A client that cannot ask denies. A session start
// cannot be blocked, and context at a stop reaches the model only with a block.
func Fit(event sdk.Event, verdict sdk.Verdict, asking Asking) sdk.Verdict {
	verdict.Ask = verdict.Ask && !verdict.Block && event == sdk.PreTool
	if verdict.Ask && asking == CannotAsk {
		verdict.Block, verdict.Ask = true, false
		verdict.Reason = Join("A hook wants the user to approve this call first. Ask them.", verdict.Reason)
	}
	verdict.Block = verdict.Block && event != sdk.SessionStart
	if event == sdk.Stop {
		verdict.Reason = Join(verdict.Reason, verdict.Context)
		verdict.Context = ""
	}
	if verdict.Block || verdict.Ask {
		verdict.Reason = cmp.Or(verdict.Reason, "A hook objected and gave no reason.")
	} else {
		verdict.Reason = ""
	}
	return verdict
}

// Join makes paragraphs of two texts, either of which may be empty.
func Join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// Flat returns the reply to a verdict from [Fit], with every block as a top-level decision.
func Flat(event string, verdict sdk.Verdict) Reply {
	reply := Reply{Notice: verdict.Notice}
	if verdict.Block {
		reply.Decision, reply.Reason = "block", verdict.Reason
	}
	if verdict.Context != "" {
		reply.Specific = Specific{Event: event, Context: verdict.Context}
	}
	return reply
}

// Claude returns the reply to a verdict from [Fit], as Claude Code documents it.
func Claude(event sdk.Event, verdict sdk.Verdict) Reply {
	name := ClaudeEvents.Name(event)
	reply := Flat(name, verdict)
	if event == sdk.PreTool && (verdict.Block || verdict.Ask) {
		reply.Decision, reply.Reason = "", ""
		reply.Specific = Specific{
			Event: name, Permission: "deny", PermissionReason: verdict.Reason, Context: verdict.Context,
		}
		if verdict.Ask {
			reply.Specific.Permission = "ask"
		}
	}
	return reply
}

// Encode returns a reply as a line of JSON, or nothing if it says nothing, which lets the client carry on.
func Encode[T comparable](reply T) []byte {
	var empty T
	if reply == empty {
		return nil
	}
	return append(JSON(reply), '\n')
}
