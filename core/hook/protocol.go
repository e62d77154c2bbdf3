package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// extras are the fields of Claude Code's input that kit passes on unread, where a client sends them.
type extras struct {
	Model          json.RawMessage `json:"model,omitempty"`
	PermissionMode json.RawMessage `json:"permission_mode,omitempty"`
	ToolUseID      json.RawMessage `json:"tool_use_id,omitempty"`
	Duration       json.RawMessage `json:"duration_ms,omitempty"`
	Effort         json.RawMessage `json:"effort,omitempty"`
	Tasks          json.RawMessage `json:"background_tasks,omitempty"`
	Crons          json.RawMessage `json:"session_crons,omitempty"`
}

// handlerInput encodes a call as Claude Code would send it.
func handlerInput(call sdk.HookCall, more extras, project string) ([]byte, error) {
	input := struct {
		Event            string          `json:"hook_event_name"`
		Session          string          `json:"session_id"`
		Agent            string          `json:"agent_id,omitempty"`
		Transcript       string          `json:"transcript_path"`
		Dir              string          `json:"cwd"`
		Source           string          `json:"source,omitempty"`
		Prompt           *string         `json:"prompt,omitempty"`
		Tool             string          `json:"tool_name,omitempty"`
		ToolInput        json.RawMessage `json:"tool_input,omitempty"`
		ToolResponse     json.RawMessage `json:"tool_response,omitempty"`
		Continued        *bool           `json:"stop_hook_active,omitempty"`
		LastMessage      string          `json:"last_assistant_message,omitempty"`
		AgentType        string          `json:"agent_type,omitempty"`
		AgentTranscript  string          `json:"agent_transcript_path,omitempty"`
		Trigger          string          `json:"trigger,omitempty"`
		Instructions     *string         `json:"custom_instructions,omitempty"`
		Reason           string          `json:"reason,omitempty"`
		Message          string          `json:"message,omitempty"`
		Title            string          `json:"title,omitempty"`
		NotificationType string          `json:"notification_type,omitempty"`
		Error            string          `json:"error,omitempty"`
		Interrupted      *bool           `json:"is_interrupt,omitempty"`
		extras
	}{
		Event:   clients.Reference().Hooks.Event(call.Event),
		Session: call.Session, Agent: call.Agent, Transcript: call.Transcript, Dir: cmp.Or(call.Dir, project),
		Tool: call.Tool, ToolInput: call.ToolInput, ToolResponse: call.ToolResponse, extras: more,
		AgentType: call.AgentType, AgentTranscript: call.AgentTranscript, Reason: call.Reason, Error: call.Error,
		Message: call.Message, Title: call.Title, NotificationType: call.NotificationType,
	}
	switch call.Event {
	case sdk.SessionStart:
		input.Source = cmp.Or(call.Source, "startup")
	case sdk.Prompt:
		input.Prompt = &call.Prompt
	case sdk.PreCompact:
		input.Trigger, input.Instructions = cmp.Or(call.Trigger, "auto"), &call.Instructions
	case sdk.ToolFailure:
		input.Interrupted = &call.Interrupted
	case sdk.Stop, sdk.SubagentStop:
		input.Continued = &call.Continued
		input.LastMessage = call.LastMessage
	}
	var line bytes.Buffer
	// Handlers grep their input for "&&" and ">", so these must not be escaped.
	err := textcodec.NewJSONEncoder(&line).Encode(input)
	return line.Bytes(), err
}

// reply is one handler's answer.
type reply struct {
	sdk.Verdict
	// halt lets the agent stop, whatever other handlers say.
	halt bool
}

// takesText reports whether the model gets the plain text that a handler prints.
func takesText(event sdk.Event) bool { return event == sdk.SessionStart || event == sdk.Prompt }

// isGarbled tells an answer that is cut off, malformed or mixed with a log from plain text.
func isGarbled(event sdk.Event, stdout string) bool {
	if hookform.IsObject(stdout) || !strings.Contains(stdout, "{") {
		return false
	}
	const key = `[{,]\s*["']?(decision|continue|hookSpecificOutput|permissionDecision|systemMessage)["']?\s*:`
	hasKey := regexp.MustCompile(key).MatchString(stdout)
	opens, closes := strings.HasPrefix(stdout, "{"), strings.HasSuffix(stdout, "}")
	if takesText(event) {
		// A text for the model may quote an answer.
		return hasKey && (opens || closes)
	}
	return hasKey || opens && !closes
}

// isAllJSON reports whether a text is a sequence of JSON values.
func isAllJSON(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		err := decoder.Decode(new(json.RawMessage))
		if err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// readReply reads what a handler that succeeded has printed.
// "allow" grants nothing: the client's own permissions still apply.
func readReply(event sdk.Event, stdout string) reply {
	if !hookform.IsObject(stdout) {
		if takesText(event) {
			return reply{Verdict: sdk.Verdict{Context: stdout}}
		}
		return reply{}
	}
	var said hooks.Reply
	// A field of the wrong type is left out, and the others still count.
	_ = json.Unmarshal([]byte(stdout), &said)
	specific := said.Specific
	unheeded := hookform.Unheeded(hooks.ObjectOf([]byte(stdout))["hookSpecificOutput"],
		"updatedToolOutput", "updatedMCPToolOutput")
	r := reply{Verdict: sdk.Verdict{
		Context: specific.Context, Notice: paragraphs(said.Notice, unheeded), Terminal: said.Terminal,
	}}
	halts := said.Continue != nil && !*said.Continue && event != sdk.PreCompact
	deniesTool := event == sdk.PreTool && specific.Permission == "deny"
	switch {
	case halts && (event.IsStop() || !event.CanBlock()):
		r.halt = true
		r.Notice = paragraphs(r.Notice, said.StopReason)
	case halts:
		r.Block = true
		r.Reason = cmp.Or(said.StopReason, specific.PermissionReason, said.Reason)
	case !event.CanBlock():
	case said.Decision == "block" || said.Decision == "deny" || deniesTool:
		r.Block = true
		r.Reason = cmp.Or(specific.PermissionReason, said.Reason, said.Notice)
	case event == sdk.PreTool && specific.Permission == "ask":
		r.Ask = true
		r.Reason = specific.PermissionReason
	}
	if event != sdk.PreTool || r.Block || specific.UpdatedInput == "" {
		return r
	}
	if specific.UpdatedInput[0] != '{' {
		const reason = "A hook wants this call changed, but its updatedInput is no JSON object."
		return reply{Verdict: sdk.Verdict{Block: true, Reason: reason, Notice: paragraphs(r.Notice, "kit: "+reason)}}
	}
	r.UpdatedInput = string(specific.UpdatedInput)
	return r
}

// goingOnForContext makes the context of a reply at a stop the reason for going on.
func (r reply) goingOnForContext() reply {
	if !r.Block && !r.halt && r.Context != "" {
		r.Block, r.Reason, r.Context = true, r.Context, ""
	}
	return r
}
