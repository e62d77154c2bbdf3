// Package hookform speaks to handlers that were written for another client than Claude Code. It gives such a handler
// its own client's input, and puts its answer into Claude Code's terms, whichever client really runs.
package hookform

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Form is what one client's handlers expect.
type Form struct {
	// Adapter is the name of the client's adapter.
	Adapter string
	// Events are the client's events that kit can serve. Of several for one of kit's, the first is the usual one.
	Events []Event
	// Flat means that an event lists its handlers directly, and Grouped that it lists groups of them.
	Flat, Grouped bool
	// OwnKeys are the keys of a handler that only this client has.
	OwnKeys []string
	// Timeout is how many seconds a handler gets if it names none, or 0 if that is as under kit.
	Timeout int
	// Bash means that bash runs each command.
	Bash bool
	// InOrder means that handlers run one after another.
	InOrder bool
	// FindsScripts means that a plugin may name its scripts by relative paths.
	// StartsInPlugin means that its handlers start in its folder.
	FindsScripts, StartsInPlugin bool
	// QualifiesAgents means that the client calls a plugin's agent "plugin:agent".
	QualifiesAgents bool

	// pattern makes a regular expression of a matcher.
	pattern string
	// tools names the client's tools, and serverTool those of a server.
	tools      profile.Tools
	serverTool string
	// keys pairs the keys of the input of Claude Code's own tools with the client's, where they differ.
	keys []key

	variables func(Setting) map[string]string
	// subjects, if set, replaces what a matcher is tested against.
	subjects func(*Form, Call) []string
	input    func(*Form, Call) any
	answer   func(*Form, Call, Outcome) Outcome
}

// Event is a client's event.
type Event struct {
	Name string
	// As is the event of kit's that serves it, and Tools limits that.
	As    sdk.Event
	Tools []string
	// Lacks says what a handler does not get under kit, if anything.
	Lacks string
	// Leads means that the client has run its handlers before it runs those of the usual event.
	Leads bool
}

type key struct{ claude, native string }

// All returns the forms.
func All() []*Form { return []*Form{&codex, &gemini, &cursor, &copilot} }

// Of returns the form of an adapter's client. It is nil for Claude Code, and for a name that has no form.
func Of(adapter string) *Form {
	for _, form := range All() {
		if form.Adapter == adapter {
			return form
		}
	}
	return nil
}

// Named returns the client's event of a name, or nil.
func (f *Form) Named(name string) *Event {
	if i := slices.IndexFunc(f.Events, func(e Event) bool { return e.Name == name }); i >= 0 {
		return &f.Events[i]
	}
	return nil
}

// Names lists the client's names for one of kit's events, the usual one first.
func (f *Form) Names(event sdk.Event) (names []string) {
	for _, e := range f.Events {
		if e.As == event {
			names = append(names, e.Name)
		}
	}
	return names
}

// Setting holds the folders that a handler is told of.
type Setting struct{ Root, Data, Project string }

// Variables returns what the client puts into a handler's environment.
func (f *Form) Variables(s Setting) map[string]string { return f.variables(s) }

// Call is an event on its way to one handler.
type Call struct {
	sdk.HookCall
	// Name is the client's name for the event.
	Name    string
	Project string
	// Blocks is how often in a row handlers have kept the agent from stopping.
	Blocks int
	// Standard is the input in Claude Code's form.
	Standard []byte
	// Sent is the input that kit got, and SentTool the tool's name in it. They are set only if the handler's own
	// client is running, and kit has changed nothing in the call.
	Sent     []byte
	SentTool string
}

// Outcome is how a handler ended.
type Outcome struct {
	Status         int
	Stdout, Stderr string
}

// Blocking is the exit status by which a handler objects.
const Blocking = 2

// Pattern returns a matcher in the way that Claude Code would have to be given it.
func (f *Form) Pattern(matcher string) string { return strings.Replace(f.pattern, "%s", matcher, 1) }

// Subjects returns the texts that the client tests a matcher against. With none, the matcher does not count.
func (f *Form) Subjects(c Call) []string {
	if f.subjects != nil {
		return f.subjects(f, c)
	}
	return f.usualSubjects(c)
}

func (f *Form) usualSubjects(c Call) []string {
	if c.Event.HasTool() {
		return f.toolNames(c)
	}
	return Subjects(c.HookCall)
}

// Subjects is [Form.Subjects] for Claude Code.
func Subjects(call sdk.HookCall) []string {
	switch call.Event {
	case sdk.SessionStart:
		return []string{cmp.Or(call.Source, "startup")}
	case sdk.SubagentStart, sdk.SubagentStop:
		return []string{call.AgentType}
	case sdk.PreCompact:
		return []string{cmp.Or(call.Trigger, "auto")}
	case sdk.Notification:
		return []string{call.NotificationType}
	case sdk.SessionEnd:
		return []string{cmp.Or(call.Reason, "other")}
	case sdk.PreTool, sdk.PostTool, sdk.ToolFailure:
		return []string{call.Tool}
	}
	return nil
}

// Input returns what the client would send to the handler.
func (f *Form) Input(c Call) []byte { return append(textcodec.PlainJSON(f.input(f, c)), '\n') }

// Answer returns the outcome by which a handler for Claude Code would have said the same.
func (f *Form) Answer(c Call, o Outcome) Outcome { return f.answer(f, c, o) }

// toolNames lists what the client may call the tool, the likeliest name first.
func (f *Form) toolNames(c Call) (names []string) {
	if server, tool, ok := ServerTool(c.Tool); ok {
		return []string{strings.NewReplacer("SERVER", server, "TOOL", tool).Replace(f.serverTool)}
	}
	for _, name := range slices.Concat([]string{c.Tool}, c.Readings) {
		for _, tool := range f.tools {
			if tool.Claude == name {
				names = append(names, tool.Native)
			}
		}
	}
	if names == nil {
		return []string{c.Tool}
	}
	return names
}

// ServerTool splits kit's name for a tool of an MCP server.
func ServerTool(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, "__")
}

// keysFor returns the keys that differ for a tool. Those of a server's tool are the same in all clients.
func (f *Form) keysFor(tool string) []key {
	if slices.Contains([]string{"Read", "Write", "Edit", "Task"}, tool) {
		return f.keys
	}
	return nil
}

// toolInput returns the tool's input with the client's keys.
func (f *Form) toolInput(c Call) hooks.Object { return withNativeKeys(c.ToolInput, f.keysFor(c.Tool)) }

// withNativeKeys decodes an object, and renames those of its keys that the client spells in another way.
func withNativeKeys(object []byte, keys []key) hooks.Object {
	input := hooks.ObjectOf(object)
	for _, k := range keys {
		if value := input[k.claude]; value != nil {
			input[k.native] = value
			delete(input, k.claude)
		}
	}
	return input
}

// standardInput is the reverse of toolInput, for an input that a handler has changed.
func (f *Form) standardInput(c Call, input hooks.Object) hooks.JSON {
	before := hooks.ObjectOf(c.ToolInput)
	for _, k := range f.keysFor(c.Tool) {
		wasSentSo := before[k.claude] == nil && before[k.native] != nil
		if value := input[k.native]; value != nil && !wasSentSo {
			input[k.claude] = value
			delete(input, k.native)
		}
	}
	return hooks.JSON(textcodec.PlainJSON(input))
}

// merged is standardInput for a client that puts the changed keys over the others.
func (f *Form) merged(c Call, changes hooks.JSON) hooks.JSON {
	input := f.toolInput(c)
	maps.Copy(input, hooks.ObjectOf([]byte(changes)))
	return f.standardInput(c, input)
}

// responseText returns a tool's result as text. The clients keep that under different keys.
func responseText(response []byte) string {
	members := hooks.ObjectOf(response)
	if members["stdout"] != nil {
		return members.Text("stdout") + members.Text("stderr")
	}
	var whole hooks.Text
	_ = json.Unmarshal(response, &whole) // Without a result it stays empty.
	return cmp.Or(members.Text("text_result_for_llm"), members.Text("llmContent"), string(whole))
}

// IsObject reports whether all that a handler printed is one JSON object.
func IsObject(stdout string) bool {
	return strings.HasPrefix(stdout, "{") && json.Valid([]byte(stdout))
}

// readObject decodes what a handler printed, and reports whether that was a JSON object.
func readObject(stdout string, target any) bool {
	if !IsObject(stdout) {
		return false
	}
	_ = json.Unmarshal([]byte(stdout), target) // A field of the wrong type is left out, and the others still count.
	return true
}

func say(reply hooks.Reply) Outcome { return Outcome{Stdout: string(textcodec.PlainJSON(reply))} }

func refuse(reason string) Outcome { return Outcome{Status: Blocking, Stderr: reason} }

// Unheeded returns a notice for each of the keys that a part of an answer has. kit cannot act on those.
func Unheeded(answer []byte, keys ...string) (notice string) {
	members := hooks.ObjectOf(answer)
	for _, key := range keys {
		if value := string(members[key]); value != "" && value != "null" && value != "false" {
			notice = hooks.Join(notice, "kit: a hook answered with "+key+", which has no effect under kit.")
		}
	}
	return notice
}
