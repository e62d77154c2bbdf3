package hooks

import (
	"cmp"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Reply is a verdict in Claude Code's protocol, of which most clients speak a part.
type Reply struct {
	Continue   *bool    `json:"continue,omitempty"`
	StopReason string   `json:"stopReason,omitempty"`
	Decision   string   `json:"decision,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Notice     string   `json:"systemMessage,omitempty"`
	Terminal   string   `json:"terminalSequence,omitempty"`
	Specific   Specific `json:"hookSpecificOutput,omitzero"`
}

// JSON is the text of a JSON value. Unlike bytes, it leaves a reply comparable.
type JSON string

// MarshalJSON implements [json.Marshaler].
func (j JSON) MarshalJSON() ([]byte, error) { return []byte(j), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (j *JSON) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*j = JSON(data)
	}
	return nil
}

// Specific is the part of a reply that depends on the event.
type Specific struct {
	Event            string `json:"hookEventName,omitempty"`
	Permission       string `json:"permissionDecision,omitempty"`
	PermissionReason string `json:"permissionDecisionReason,omitempty"`
	Context          string `json:"additionalContext,omitempty"`
	Decision         string `json:"decision,omitempty"`
	Reason           string `json:"reason,omitempty"`
	UpdatedInput     JSON   `json:"updatedInput,omitempty"`
	ToolInput        JSON   `json:"tool_input,omitempty"`
}

// Fit adjusts a verdict to an event and a client. A block always has a reason, since
// some clients ignore one without. A client that cannot ask denies. Some events cannot
// be blocked, and context at a stop reaches the model only with a block.
func Fit(client *profile.Hooks, event sdk.Event, verdict sdk.Verdict) sdk.Verdict {
	verdict.Ask = verdict.Ask && !verdict.Block && event == sdk.PreTool
	if verdict.Ask && !client.Asks {
		verdict.Block, verdict.Ask = true, false
		verdict.Reason = Join("A hook wants the user to approve this call first. Ask them.", verdict.Reason)
	}
	verdict.Block = verdict.Block && event.CanBlock()
	switch {
	case !verdict.Block:
	case event == sdk.ToolFailure:
		// Nothing is left to prevent, so the objection is advice to the model.
		verdict.Block, verdict.Context = false, Join(verdict.Reason, verdict.Context)
	case event == sdk.PreCompact && slices.Contains(client.Unheeded, string(event)):
		const unheeded = "kit: a hook objects to this compaction, and this client cannot hold it back."
		verdict.Block, verdict.Notice = false, Join(verdict.Notice, Join(unheeded, verdict.Reason))
	}
	if !event.TakesContext() {
		verdict.Context = ""
	}
	if verdict.Block {
		verdict.UpdatedInput = ""
	}
	if !client.Terminal {
		verdict.Terminal = ""
	}
	if event.IsStop() {
		verdict.Reason = Join(verdict.Reason, verdict.Context)
		verdict.Context = ""
	}
	if verdict.Block || verdict.Ask {
		verdict.Reason = cmp.Or(verdict.Reason, "A hook objected and gave no reason.")
	} else {
		verdict.Reason = ""
	}
	if slices.Contains(client.BlockAsContext, string(event)) {
		verdict.Context = Join(verdict.Reason, verdict.Context)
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

// ReplyTo returns the reply to a verdict from [Fit], in the client's dialect.
func ReplyTo(client *profile.Hooks, event sdk.Event, verdict sdk.Verdict) Reply {
	reply := Reply{Notice: verdict.Notice, Terminal: verdict.Terminal}
	if verdict.Context != "" {
		reply.Specific = Specific{Event: client.Event(event), Context: verdict.Context}
	}
	if verdict.UpdatedInput != "" {
		reply.Specific.Event = client.Event(event)
		reply.Specific.rewrite(client.Rewrite, JSON(verdict.UpdatedInput))
	}
	isNested := client.Dialect == profile.ClaudeHooks || client.Dialect == profile.ContinueHooks
	answer := "deny"
	if verdict.Ask {
		answer = "ask"
	}
	switch {
	case !verdict.Block && !verdict.Ask:
	case isNested && event == sdk.PreTool || client.Dialect == profile.PermissionHooks:
		reply.Specific.Event = client.Event(event)
		reply.Specific.Permission, reply.Specific.PermissionReason = answer, verdict.Reason
	case verdict.Ask:
		reply.Decision, reply.Reason = answer, verdict.Reason
	case client.Dialect == profile.ContinueHooks:
		reply.Continue, reply.StopReason = new(false), verdict.Reason
	default:
		reply.Decision, reply.Reason = "block", verdict.Reason
	}
	return reply
}

func (s *Specific) rewrite(form profile.HookRewrite, input JSON) {
	switch form {
	case profile.RewriteMerged:
		s.ToolInput = input
	case profile.RewriteAllowed:
		s.Permission, s.UpdatedInput = "allow", input
	default:
		s.UpdatedInput = input
	}
}

// Encode returns a reply as a line of JSON, or nothing if it says nothing, which lets the client carry on.
func Encode[T comparable](reply T) []byte {
	var empty T
	if reply == empty {
		return nil
	}
	return append(textcodec.PlainJSON(reply), '\n')
}
