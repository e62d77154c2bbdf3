package claudecode

import (
	"encoding/json"
	"slices"

	"github.com/kit/kit/plugins/copilot"
	"github.com/kit/kit/plugins/cursor"
	"github.com/kit/kit/plugins/gencode"
	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/windsurf"
)

// otherClient returns the adapter of a client that also runs the hooks in Claude Code's settings.
func otherClient(name string) sdk.HookAdapter {
	switch name {
	case copilot.Name:
		return copilot.Adapter{}
	case cursor.Name:
		return cursor.Adapter{}
	case windsurf.Name:
		return windsurf.Adapter{}
	case gencode.Name:
		return gencode.Adapter{}
	}
	return nil
}

// callerFields are the fields of a hook's input that tell which client sent it. They are more reliable than
// environment variables, which a client inherits when it is started from another client's shell.
type callerFields struct {
	Conversation json.RawMessage `json:"conversation_id"`
	Timestamp    json.RawMessage `json:"timestamp"`
	Transcript   json.RawMessage `json:"transcript_path"`
}

func (s callerFields) caller(envNames []string) string {
	switch {
	case s.Conversation != nil:
		return cursor.Name
	case s.Timestamp != nil:
		return copilot.Name
	case s.Transcript == nil && slices.Contains(envNames, "HOOK_EVENT_NAME"):
		return gencode.Name
	case s.Transcript == nil && slices.Contains(envNames, "DEVIN_PROJECT_DIR"):
		return windsurf.Name
	}
	return Name
}

// DecodeHook implements [sdk.HookAdapter]. Another client's call is skipped if that
// client has an entry of its own, and is otherwise handled in that client's protocol.
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	var seen callerFields
	call, err := hooks.Decode(in, &seen)
	if err != nil {
		return call, err
	}
	caller := seen.caller(in.EnvNames)
	if caller == Name {
		hooks.Translate(&call, agents.Tool{Native: "Agent", Claude: "Task"})
		return call, nil
	}
	call, err = otherClient(caller).DecodeHook(in)
	call.Dialect = caller
	call.Skip = call.Skip || slices.Contains(in.Others, caller)
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	if caller := otherClient(call.Dialect); caller != nil {
		return caller.EncodeVerdict(call, verdict)
	}
	verdict = hooks.Fit(call.Event, verdict, hooks.CanAsk)
	return hooks.Encode(hooks.Claude(call.Event, verdict)), nil
}
