package headless

import (
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

// The records have the shapes that the real clients print. Turns that succeed are tested in e2e/clients.
func TestFailuresAreToldApart(t *testing.T) {
	signedOut := sdk.RelayEvent{Ending: sdk.RelaySignedOut}
	busy := sdk.RelayEvent{Ending: sdk.RelayFailed, Cause: "Busy"}
	const result = `{"type":"result","subtype":"error_during_execution","is_error":true,`
	for _, test := range []struct {
		adapter, record string
		want            sdk.RelayEvent
	}{
		{"qwen", result + `"error":{"message":"[API Error: 401 No access]"}}`, signedOut},
		{"qwen", result + `"error":{"message":"No auth type is selected."}}`, signedOut},
		{"qwen", result + `"error":{"message":"Busy"}}`, busy},
		{"codebuddy", result + `"errors":["401 No access"]}`, signedOut},
		{"codebuddy", result + `"errors":["Authentication required."]}`, signedOut},
		{"codebuddy", result + `"errors":["Busy"]}`, busy},
		{"copilot", `{"type":"session.error","data":{"errorType":"authentication","message":"No"}}`, signedOut},
		{"copilot", `{"type":"session.error","data":{"message":"Busy"}}`, busy},
		{"copilot", `{"type":"result","sessionId":"one","exitCode":1}`, sdk.RelayEvent{Session: "one"}},
		{"droid", `{"type":"error","message":"401 No access"}`, signedOut},
		{"droid", `{"type":"error","message":"Error: Authentication failed."}`, signedOut},
		{"droid", `{"type":"error","message":"Busy"}`, busy},
		{"droid", `{"type":"error","message":"Exec failed"}`, sdk.RelayEvent{}},
		{"opencode", `{"type":"error","error":{"name":"APIError","data":{"statusCode":401}}}`, signedOut},
		{"opencode", `{"type":"error","error":{"name":"APIError","data":{"message":"Busy"}}}`, busy},
		{"opencode", `{"type":"step_finish","part":{"reason":"tool-calls"}}`, sdk.RelayEvent{}},
		{"kilo", `{"type":"error","error":"run ended"}`, sdk.RelayEvent{Ending: sdk.RelayFailed}},
	} {
		program, _ := For(test.adapter)
		if got := program.ReadRelay(sdk.RelayLine{Text: []byte(test.record)}); got != test.want {
			t.Errorf("%s reads %s as %+v, want %+v", test.adapter, test.record, got, test.want)
		}
	}
}
