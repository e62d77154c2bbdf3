package hooks

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Read fills each target from a hook's input.
func Read(in sdk.HookInput, targets ...any) error {
	// PowerShell puts a byte order mark before what it pipes.
	payload := textcodec.Decode(in.Payload)
	for _, target := range targets {
		if err := json.Unmarshal(payload, target); err != nil {
			const problem = "the input of the %s hook is not the JSON object that the client documents: %w"
			return fmt.Errorf(problem, in.Event, err)
		}
	}
	return nil
}

// Decode puts a hook's input into Claude Code's terms, as far as the client's profile says how.
func Decode(p *profile.Profile, in sdk.HookInput) (sdk.HookCall, error) {
	var common struct {
		Session      string          `json:"session_id"`
		Agent        string          `json:"agent_id"`
		Dir          string          `json:"cwd"`
		Transcript   string          `json:"transcript_path"`
		Source       string          `json:"source"`
		Prompt       typed           `json:"prompt"`
		Tool         string          `json:"tool_name"`
		ToolInput    json.RawMessage `json:"tool_input"`
		ToolResponse json.RawMessage `json:"tool_response"`
		Continued    bool            `json:"stop_hook_active"`
		LastMessage  string          `json:"last_assistant_message"`
		details
	}
	if p.Hooks.Fields != nil {
		var fields map[string]json.RawMessage
		if err := Read(in, &fields); err != nil {
			return sdk.HookCall{}, err
		}
		addFields(fields, p.Hooks.Fields)
		in.Payload = textcodec.PlainJSON(fields)
	}
	if err := Read(in, &common); err != nil {
		return sdk.HookCall{}, err
	}
	call := sdk.HookCall{
		Event: in.Event, Session: common.Session, Agent: common.Agent, Dir: common.Dir, Transcript: common.Transcript,
		Source: common.Source, Prompt: string(common.Prompt), Tool: common.Tool, ToolInput: common.ToolInput,
		ToolResponse: common.ToolResponse, Continued: common.Continued, LastMessage: common.LastMessage,
	}
	common.addTo(&call)
	call.Rewritable = in.Event == sdk.PreTool && p.Hooks.Rewrite != ""
	if call.Agent == p.Hooks.MainAgent {
		call.Agent = ""
	}
	isEmptyPrompt := p.Hooks.SkipEmptyPrompt && in.Event == sdk.Prompt && call.Prompt == ""
	isEndOfSubagent := p.Hooks.MainAgent != "" && in.Event == sdk.Stop && call.Agent != ""
	call.Skip = isEmptyPrompt || isEndOfSubagent
	translate(p, &call)
	if call.Rewritable {
		call.AddedKeys = addedKeys(common.ToolInput, call.ToolInput)
	}
	return call, nil
}

// details are the fields that only some events have.
type details struct {
	AgentType        Text `json:"agent_type"`
	AgentTranscript  Text `json:"agent_transcript_path"`
	Trigger          Text `json:"trigger"`
	Instructions     Text `json:"custom_instructions"`
	Reason           Text `json:"reason"`
	Message          Text `json:"message"`
	Title            Text `json:"title"`
	NotificationType Text `json:"notification_type"`
	Error            Text `json:"error"`
	Interrupted      Text `json:"is_interrupt"`
}

func (d details) addTo(call *sdk.HookCall) {
	call.AgentType = string(d.AgentType)
	switch call.Event {
	case sdk.SubagentStop:
		call.AgentTranscript = string(d.AgentTranscript)
	case sdk.PreCompact:
		call.Trigger, call.Instructions = string(d.Trigger), string(d.Instructions)
	case sdk.SessionEnd:
		call.Reason = reasonForEnd(string(d.Reason))
	case sdk.Notification:
		call.Message, call.Title, call.NotificationType = string(d.Message), string(d.Title), string(d.NotificationType)
	case sdk.ToolFailure:
		call.Error, call.Interrupted = string(d.Error), d.Interrupted == "true"
	}
}

// reasonForEnd returns Claude Code's word for why a session ends.
func reasonForEnd(reason string) string {
	switch reason {
	case "clear", "resume", "logout", "prompt_input_exit":
		return reason
	case "exit", "user_exit", "user_close", "window_close":
		return "prompt_input_exit"
	}
	return "other"
}

// Text is a field that is usually a string. Any other value counts as its JSON, so that it fails no hook.
type Text string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Text) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*string)(t)); err != nil {
		*t = Text(data)
	}
	return nil
}

// typed is a prompt, which some clients send as a list of parts.
type typed string

func (t *typed) UnmarshalJSON(data []byte) error {
	parts, isList := textcodec.As[[]struct{ Text string }](data)
	if !isList {
		return json.Unmarshal(data, (*string)(t))
	}
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Text)
	}
	*t = typed(strings.TrimSpace(strings.Join(texts, "\n")))
	return nil
}

// addFields gives an object Claude Code's name for each of its fields. A dot in the client's name leads inwards.
func addFields(object map[string]json.RawMessage, names profile.Object) {
	for _, name := range names {
		for _, native := range profile.Texts(name.Value) {
			if value := lookUp(object, native); value != nil {
				object[name.Key] = value
				break
			}
		}
	}
}

func lookUp(object map[string]json.RawMessage, name string) json.RawMessage {
	outer, rest, isNested := strings.Cut(name, ".")
	if !isNested {
		return object[name]
	}
	var inner map[string]json.RawMessage
	_ = json.Unmarshal(object[outer], &inner) // What is no object has no fields.
	return lookUp(inner, rest)
}

// fileKeys pairs the clients' keys in a file tool's input with Claude Code's.
var fileKeys = [...]struct{ Native, Claude string }{
	{"path", "file_path"}, {"filePath", "file_path"}, {"file_text", "content"}, {"contents", "content"},
	{"old_str", "old_string"}, {"oldString", "old_string"}, {"new_str", "new_string"}, {"newString", "new_string"},
	{"replaceAll", "replace_all"},
}

// maxWords bounds the ways to split a tool's name.
const maxWords = 32

// ReadServerTool takes the call for one of an MCP server if its tool has the given form, such as "mcp_%s_%s".
// Either name may hold the separator, so each split is a possible reading. The longest name of a server comes first.
func ReadServerTool(call *sdk.HookCall, form string) {
	prefix, separator, _ := strings.Cut(strings.TrimSuffix(form, "%s"), "%s")
	name, hasPrefix := strings.CutPrefix(call.Tool, prefix)
	words := strings.SplitN(name, separator, maxWords)
	if !hasPrefix || len(words) < 2 {
		return
	}
	for i := len(words) - 1; i > 0; i-- {
		server, tool := strings.Join(words[:i], separator), strings.Join(words[i:], separator)
		call.Readings = append(call.Readings, "mcp__"+server+"__"+tool)
	}
	call.Tool = call.Readings[0]
}

// patchTool takes a patch, which may write some files and edit others. Several clients have it.
const patchTool = "apply_patch"

// translate puts a call's tool and its input into Claude Code's names. The client's own keys stay.
func translate(p *profile.Profile, call *sdk.HookCall) {
	switch known := p.HookTool(call.Tool); {
	case call.Tool == patchTool:
		call.Tool = "Edit"
	case known != "":
		if others := p.OtherHookTools(call.Tool); len(others) > 0 {
			call.Readings = append([]string{known}, others...)
		}
		call.Tool = known
	case p.Hooks.ServerTool != "" && !strings.HasPrefix(call.Tool, "mcp__"):
		ReadServerTool(call, p.Hooks.ServerTool)
	}
	if p.Hooks.ToolFields != nil {
		sent := ObjectOf(call.ToolInput)
		fields := maps.Clone(sent)
		addFields(fields, p.Hooks.ToolFields)
		if !sent.Equal(fields) {
			call.ToolInput = textcodec.PlainJSON(fields)
		}
	}
	if call.Tool != "Read" && call.Tool != "Write" && call.Tool != "Edit" {
		return
	}
	input, _ := textcodec.As[map[string]json.RawMessage](call.ToolInput)
	if input == nil {
		// A patch may come as a bare string.
		input = map[string]json.RawMessage{"command": call.ToolInput}
	}
	for _, key := range fileKeys {
		if value, ok := input[key.Native]; ok && input[key.Claude] == nil {
			input[key.Claude] = value
		}
	}
	joinEdits(input)
	if paths, added := patched(input); input["file_path"] == nil && len(paths) > 0 {
		input["file_path"], input["file_paths"] = textcodec.PlainJSON(paths[0]), textcodec.PlainJSON(paths)
		if added {
			call.Tool = "Write"
		}
	}
	call.ToolInput = textcodec.PlainJSON(input)
}

// joinEdits gives a call with a list of edits the old and the new text of all of them, where handlers look for those.
func joinEdits(input map[string]json.RawMessage) {
	var edits []struct {
		Old       string `json:"oldText"`
		New       string `json:"newText"`
		OldString string `json:"old_string"`
		NewString string `json:"new_string"`
	}
	err := json.Unmarshal(input["edits"], &edits)
	if input["new_string"] != nil || err != nil || len(edits) == 0 {
		return
	}
	var before, after []string
	for _, edit := range edits {
		before = append(before, edit.Old+edit.OldString)
		after = append(after, edit.New+edit.NewString)
	}
	input["old_string"] = textcodec.PlainJSON(strings.Join(before, "\n"))
	input["new_string"] = textcodec.PlainJSON(strings.Join(after, "\n"))
}

// patched returns the files that a patch or a list of replacements touches, and whether it only adds files.
func patched(input map[string]json.RawMessage) (paths []string, added bool) {
	if several, isList := textcodec.As[[]struct{ FilePath string }](input["replacements"]); isList {
		for _, replacement := range several {
			paths = append(paths, replacement.FilePath)
		}
		return paths, false
	}
	added = true
	for _, key := range []string{"command", "input", "patch", "patchText"} {
		patch, isText := textcodec.As[string](input[key])
		if !isText {
			continue
		}
		for line := range strings.Lines(patch) {
			verb, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
			switch verb {
			case "*** Add File":
				paths = append(paths, path)
			case "*** Update File", "*** Delete File", "*** Move to":
				paths = append(paths, path)
				added = false
			}
		}
	}
	return paths, added
}
