package sdk

// HookAdapter is an adapter whose client has hooks. It translates between the
// client's protocol and the one that handlers speak.
type HookAdapter interface {
	// DecodeHook reads what the client sent to the hook's standard input.
	DecodeHook(in HookInput) (HookCall, error)
	// EncodeVerdict returns what to print for the client. The exit status is always zero.
	EncodeVerdict(call HookCall, verdict Verdict) ([]byte, error)
}

// OptionalHooks is a [HookAdapter] whose client may lack hooks after all, as one that is made from a profile can.
type OptionalHooks interface {
	HookAdapter
	HasHooks() bool
}

// Event is a moment at which a client runs hooks.
type Event string

// The events.
const (
	SessionStart Event = "session_start"
	Prompt       Event = "prompt"
	PreTool      Event = "pre_tool"
	PostTool     Event = "post_tool"
	Stop         Event = "stop"

	SubagentStart Event = "subagent_start"
	SubagentStop  Event = "subagent_stop"
	PreCompact    Event = "pre_compact"
	SessionEnd    Event = "session_end"
	Notification  Event = "notification"
	ToolFailure   Event = "tool_failure"
)

// BasicEvents lists the events of a turn, in the order in which they occur.
// An adapter gets hooks of the other events only if it names them in [Description.HookEvents].
func BasicEvents() []Event { return []Event{SessionStart, Prompt, PreTool, PostTool, Stop} }

// FurtherEvents lists the events that are not basic.
func FurtherEvents() []Event {
	return []Event{ToolFailure, SubagentStart, SubagentStop, PreCompact, Notification, SessionEnd}
}

// Events lists all events, the basic ones first.
func Events() []Event { return append(BasicEvents(), FurtherEvents()...) }

// HasTool reports whether the event is about a call of a tool.
func (e Event) HasTool() bool { return e == PreTool || e == PostTool || e == ToolFailure }

// IsGuard reports whether a block at the event keeps a prompt or a call of a tool from going ahead.
func (e Event) IsGuard() bool { return e == Prompt || e == PreTool }

// IsStop reports whether a block at the event keeps an agent going.
func (e Event) IsStop() bool { return e == Stop || e == SubagentStop }

// CanBlock reports whether a handler can object at the event.
func (e Event) CanBlock() bool {
	return e != SessionStart && e != SubagentStart && e != Notification && e != SessionEnd
}

// TakesContext reports whether a handler can tell the model something at the event.
func (e Event) TakesContext() bool { return e != PreCompact && e != Notification && e != SessionEnd }

// HookCommand is the command line for a client's hook file. It parses in sh and
// in PowerShell, and succeeds even where kit is missing, so it never blocks by accident.
func HookCommand(event Event, adapter string, scope Scope) string {
	return BareHookCommand(event, adapter, scope) + "; exit 0"
}

// BareHookCommand is [HookCommand] with nothing after kit's own command, for a client that appends the hook's input.
func BareHookCommand(event Event, adapter string, scope Scope) string {
	command := "kit hook " + string(event) + " --adapter " + adapter
	if scope == ScopeUser {
		command += " --global"
	}
	return command
}

// HookInput is one run of a hook, as the client made it.
type HookInput struct {
	Event   Event
	Scope   Scope
	Payload []byte
	// Others names the other active adapters.
	Others []string
	// EnvNames lists the names, never the values, of the hook's environment variables.
	// They tell which client is calling where one reads another's hook file.
	EnvNames []string
}

// HookCall is a hook's input in terms that hold for all clients.
type HookCall struct {
	Event Event
	// Skip means that the same event also arrives by another adapter's entry, or is not to be handled.
	Skip bool
	// Dialect is for the adapter's own use: it comes back to EncodeVerdict.
	Dialect string
	// Session identifies the conversation, and Agent the subagent within it, if any.
	Session    string
	Agent      string
	Dir        string
	Transcript string
	// Source says why a session started: "startup", "resume", "clear" or "compact".
	Source string
	// Prompt is what the person typed, without what the client put around it.
	Prompt string
	// Tool is in Claude Code's names, and ToolInput a JSON object with its keys ("command", "file_path").
	Tool         string
	ToolInput    []byte
	ToolResponse []byte
	// Readings are all that Tool may be, where the client's name is ambiguous. kit takes the one that its kits know.
	Readings []string
	// Continued means that a stop hook has already kept this turn going.
	Continued   bool
	LastMessage string
	// AgentType is the name of the subagent, and AgentTranscript the file of its own conversation.
	AgentType       string
	AgentTranscript string
	// Trigger says what starts a compaction, "manual" or "auto". Instructions is what the person gave with it.
	Trigger      string
	Instructions string
	// Reason says why a session ends: "clear", "resume", "logout", "prompt_input_exit" or "other".
	Reason string
	// Message, Title and NotificationType, such as "permission_prompt", are those of a notification.
	Message          string
	Title            string
	NotificationType string
	// Error says why a tool failed, and Interrupted that it was broken off.
	Error       string
	Interrupted bool
	// Rewritable means that EncodeVerdict sees to [Verdict.UpdatedInput]. Otherwise kit refuses a call that a
	// handler wants changed.
	Rewritable bool
	// AddedKeys is for the adapter's own use. It names the keys of ToolInput that the client did not send.
	AddedKeys []string
}

// Verdict is the joint answer of all handlers.
type Verdict struct {
	// Block denies the tool call or the prompt, or keeps the agent from stopping.
	Block bool
	// Ask leaves the tool call to the person. A client that cannot ask denies it.
	Ask    bool
	Reason string
	// Context is text for the model, and Notice text for the person.
	Context string
	Notice  string
	// UpdatedInput is a JSON object that takes the place of the call's ToolInput. It approves nothing.
	UpdatedInput string
	// Terminal is an escape sequence for the client to send to its terminal, such as a bell.
	Terminal string
}
