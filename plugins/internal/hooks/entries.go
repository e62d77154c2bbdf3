// Package hooks registers kit in a client's hook file, and translates between the clients' hook protocols.
package hooks

import "github.com/kit/kit/plugins/sdk"

// Timeout is how many seconds a client is to wait for kit, which bounds each handler itself.
// It never changes, since clients ask for approval again when an entry does.
const Timeout = 600

// Events holds a client's names for kit's events.
type Events struct{ SessionStart, Prompt, PreTool, PostTool, Stop string }

// ClaudeEvents are the names in Claude Code, which several clients share.
var ClaudeEvents = Events{
	SessionStart: "SessionStart", Prompt: "UserPromptSubmit",
	PreTool: "PreToolUse", PostTool: "PostToolUse", Stop: "Stop",
}

// Name is the client's name for an event, or "" if it has none.
func (e Events) Name(event sdk.Event) string {
	switch event {
	case sdk.SessionStart:
		return e.SessionStart
	case sdk.Prompt:
		return e.Prompt
	case sdk.PreTool:
		return e.PreTool
	case sdk.PostTool:
		return e.PostTool
	case sdk.Stop:
		return e.Stop
	}
	return ""
}

// Use is an event that has handlers.
type Use struct {
	Event sdk.Event
	// Name is the client's name for it, and Command what the client is to run.
	Name, Command string
	Items         []sdk.Item
}

// InUse returns the events that have handlers, in order. Handlers of an event that the client lacks are a loss.
func (e Events) InUse(req *sdk.Request, out *sdk.Output, adapter string) []Use {
	var uses []Use
	for _, event := range sdk.Events() {
		use := Use{Event: event, Name: e.Name(event), Command: sdk.HookCommand(event, adapter, req.Scope)}
		if use.Name == "" {
			Lose(req, out, event, "the "+string(event)+" hook", "the client has no such event")
			continue
		}
		for _, hook := range req.Hooks {
			if hook.Event == event {
				use.Items = append(use.Items, hook.Item)
			}
		}
		if len(use.Items) > 0 {
			uses = append(uses, use)
		}
	}
	return uses
}

// Lose reports a loss for each handler of an event.
func Lose(req *sdk.Request, out *sdk.Output, event sdk.Event, what, why string) {
	for _, hook := range req.Hooks {
		if hook.Event == event {
			out.Lose(hook.Item, what, why)
		}
	}
}

// Handler is a command in a hook file.
type Handler struct {
	Type    string `json:"type"`
	Name    string `json:"name,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// Group is the element that most clients keep in an event's list.
type Group struct {
	Hooks []Handler `json:"hooks"`
}

// Entry puts value into the event's list, which is under the given keys of a JSON file.
func (u Use) Entry(out *sdk.Output, value any, file string, keys ...string) {
	out.Entry(sdk.Entry{Path: file, Format: sdk.JSON, Key: append(keys, u.Name), Element: u.Command}, value, u.Items...)
}

// Group returns the usual element. The timeout is in the client's unit; zero leaves its default.
func (u Use) Group(timeout int) Group {
	return Group{Hooks: []Handler{{Type: "command", Command: u.Command, Timeout: timeout}}}
}
