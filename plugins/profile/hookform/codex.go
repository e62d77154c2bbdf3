package hookform

import (
	"cmp"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

var codex = Form{
	Adapter: "codex-local", Grouped: true, FindsScripts: true, Timeout: 600,
	OwnKeys: []string{"commandWindows", "command_windows", "additionalContextLimit"},
	Events: []Event{
		{Name: "SessionStart", As: sdk.SessionStart}, {Name: "UserPromptSubmit", As: sdk.Prompt},
		{Name: "PreToolUse", As: sdk.PreTool}, {Name: "PostToolUse", As: sdk.PostTool}, {Name: "Stop", As: sdk.Stop},
		{Name: "SubagentStart", As: sdk.SubagentStart}, {Name: "SubagentStop", As: sdk.SubagentStop},
		{Name: "PreCompact", As: sdk.PreCompact}, {Name: "SessionEnd", As: sdk.SessionEnd},
	},
	pattern: "%s", serverTool: "mcp__SERVER__TOOL",
	// Codex also lets a matcher use Claude Code's names.
	tools: profile.Tools{
		{Claude: "Write", Native: patchTool}, {Claude: "Write", Native: "Write"}, {Claude: "Write", Native: "Edit"},
		{Claude: "Edit", Native: patchTool}, {Claude: "Edit", Native: "Write"}, {Claude: "Edit", Native: "Edit"},
		{Claude: "Task", Native: "spawn_agent"}, {Claude: "Task", Native: "Agent"},
		{Claude: "WebSearch", Native: "web_search"},
	},
	keys: []key{{"subagent_type", "agent_type"}, {"prompt", "message"}},
	variables: func(s Setting) map[string]string {
		return map[string]string{"PLUGIN_ROOT": s.Root, "PLUGIN_DATA": s.Data}
	},
	input: codexInput, answer: codexAnswer,
}

const patchTool = "apply_patch"

func codexInput(f *Form, c Call) any {
	if c.Sent != nil {
		return hooks.ObjectOf(c.Sent)
	}
	input := hooks.ObjectOf(c.Standard)
	if !c.Event.HasTool() {
		return input
	}
	input.Set("tool_name", f.toolNames(c)[0])
	input.Set("tool_input", f.toolInput(c))
	if needsPatch(c) {
		input.Set("tool_input", map[string]string{"command": patchOf(c)})
	}
	if c.Tool == "Bash" && c.Event == sdk.PostTool {
		input.Set("tool_response", responseText(c.ToolResponse))
	}
	return input
}

// needsPatch reports whether a call changes a file in another way than Codex would.
func needsPatch(c Call) bool {
	return (c.Tool == "Write" || c.Tool == "Edit") && hooks.ObjectOf(c.ToolInput)["command"] == nil
}

// patchOf spells a change of a file as the patch that Codex would have made.
func patchOf(c Call) string {
	input := hooks.ObjectOf(c.ToolInput)
	if patch := cmp.Or(input.Text("patchText"), input.Text("patch"), input.Text("input")); patch != "" {
		return patch
	}
	var patch strings.Builder
	addLines := func(sign, key string) {
		for line := range strings.Lines(input.Text(key)) {
			patch.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	if input["content"] != nil {
		patch.WriteString("*** Add File: " + input.Text("file_path") + "\n")
		addLines("+", "content")
	} else {
		patch.WriteString("*** Update File: " + input.Text("file_path") + "\n@@\n")
		addLines("-", "old_string")
		addLines("+", "new_string")
	}
	return "*** Begin Patch\n" + patch.String() + "*** End Patch\n"
}

func codexAnswer(f *Form, c Call, o Outcome) Outcome {
	var said hooks.Reply
	isJSON := readObject(o.Stdout, &said)
	if o.Status != 0 || !isJSON {
		return o
	}
	updated := said.Specific.UpdatedInput
	switch {
	case c.Event == sdk.PreCompact && said.Continue != nil && !*said.Continue:
		return refuse(said.StopReason)
	case updated == "" || c.Event != sdk.PreTool:
		return o
	case needsPatch(c):
		return refuse("A hook wants this change made otherwise. Make it as this says: " + string(updated))
	}
	said.Specific.UpdatedInput = f.standardInput(c, hooks.ObjectOf([]byte(updated)))
	return say(said)
}
