package builtin_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

func TestAChangedInputIsGivenInTheClientsOwnKeys(t *testing.T) {
	const (
		refused = "Make the call again with this input"
		shell   = `{"tool_name":"Bash","transcript_path":"t","tool_input":{"command":"a","description":"d"}}`
		patch   = `{"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a"}}`
		server  = `{"tool_name":"mcp_s_t","tool_input":{"keep":1,"force":true}}`
	)
	for _, test := range []struct{ adapter, payload, updated, want string }{
		{"claude-code", shell, `{"command":"b"}`, `{"hookEventName":"PreToolUse","updatedInput":{"command":"b"}}`},
		{"codex-local", shell, `{"command":"b"}`, `"permissionDecision":"allow","updatedInput":{"command":"b"}`},
		{"copilot", shell, `{"command":"b"}`, `"updatedInput":{"command":"b","description":"d"}`},
		{"cursor", shell, `{"command":"b"}`, `{"updated_input":{"command":"b"}}`},
		{"gemini", server, `{"keep":2,"force":true}`, `"tool_input":{"force":true,"keep":2}`},
		{"copilot", `{"tool_name":"Read","tool_input":{"path":"a"}}`, `{"file_path":"b","path":"a"}`, `:{"path":"b"}`},
		{"qwen", shell, `{"command":"b"}`, refused},
		// A client that merges cannot drop a key, and a patch has its files in its text.
		{"gemini", server, `{"keep":1}`, refused},
		{"codex-local", patch, `{"command":"*** Update File: a","file_path":"b"}`, refused},
	} {
		input := sdk.HookInput{Event: sdk.PreTool, Payload: []byte(test.payload)}
		call, err := adapter(test.adapter).(sdk.HookAdapter).DecodeHook(input)
		if err != nil {
			t.Fatal(err)
		}
		got := encode(t, test.adapter, call, sdk.Verdict{UpdatedInput: test.updated})
		if !strings.Contains(got, test.want) {
			t.Errorf("%s gets %s for %s, want %s", test.adapter, got, test.updated, test.want)
		}
	}
}
