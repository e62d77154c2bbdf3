package hooks

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Decode reads the fields that clients share with Claude Code. Each of more is filled from the same input.
func Decode(in sdk.HookInput, more ...any) (sdk.HookCall, error) {
	var common struct {
		Session      string          `json:"session_id"`
		Agent        string          `json:"agent_id"`
		Dir          string          `json:"cwd"`
		Transcript   string          `json:"transcript_path"`
		Source       string          `json:"source"`
		Prompt       string          `json:"prompt"`
		Tool         string          `json:"tool_name"`
		ToolInput    json.RawMessage `json:"tool_input"`
		ToolResponse json.RawMessage `json:"tool_response"`
		Continued    bool            `json:"stop_hook_active"`
		LastMessage  string          `json:"last_assistant_message"`
	}
	// PowerShell puts a byte order mark before what it pipes.
	payload := textcodec.Decode(in.Payload)
	for _, into := range append(more, &common) {
		if err := json.Unmarshal(payload, into); err != nil {
			const problem = "the input of the %s hook is not the JSON object that the client documents: %w"
			return sdk.HookCall{}, fmt.Errorf(problem, in.Event, err)
		}
	}
	return sdk.HookCall{
		Event: in.Event, Session: common.Session, Agent: common.Agent, Dir: common.Dir, Transcript: common.Transcript,
		Source: common.Source, Prompt: common.Prompt, Tool: common.Tool, ToolInput: common.ToolInput,
		ToolResponse: common.ToolResponse, Continued: common.Continued, LastMessage: common.LastMessage,
	}, nil
}

// fileKeys pairs the clients' keys in a file tool's input with Claude Code's.
var fileKeys = [...]struct{ Native, Claude string }{
	{"path", "file_path"}, {"filePath", "file_path"}, {"file_text", "content"}, {"contents", "content"},
	{"old_str", "old_string"}, {"oldString", "old_string"}, {"new_str", "new_string"}, {"newString", "new_string"},
	{"replaceAll", "replace_all"},
}

// Translate puts a call's tool and its input into Claude Code's names. The client's own keys stay.
func Translate(call *sdk.HookCall, tools ...agents.Tool) {
	native := call.Tool
	for _, tool := range tools {
		if tool.Native == native {
			call.Tool = tool.Claude
		}
	}
	if native == "apply_patch" {
		call.Tool = "Edit"
	}
	if call.Tool != "Read" && call.Tool != "Write" && call.Tool != "Edit" {
		return
	}
	var input map[string]json.RawMessage
	if json.Unmarshal(call.ToolInput, &input) != nil || input == nil {
		// A patch may come as a bare string.
		input = map[string]json.RawMessage{"command": call.ToolInput}
	}
	for _, key := range fileKeys {
		if value, ok := input[key.Native]; ok && input[key.Claude] == nil {
			input[key.Claude] = value
		}
	}
	if paths, added := patched(input); input["file_path"] == nil && len(paths) > 0 {
		input["file_path"], input["file_paths"] = JSON(paths[0]), JSON(paths)
		if added {
			call.Tool = "Write"
		}
	}
	call.ToolInput = JSON(input)
}

// patched returns the files that a patch in the input touches, and whether it only adds files.
func patched(input map[string]json.RawMessage) (paths []string, added bool) {
	added = true
	for _, key := range []string{"command", "input", "patch", "patchText"} {
		var patch string
		if json.Unmarshal(input[key], &patch) != nil {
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

// JSON encodes a value made of strings, lists and decoded JSON, which cannot fail.
func JSON(value any) []byte {
	encoded, _ := textcodec.JSON(value)
	return encoded
}
