package codex

import (
	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	call, err := hooks.Decode(in)
	hooks.Translate(&call,
		agents.Tool{Native: "spawn_agent", Claude: "Task"}, agents.Tool{Native: "web_search", Claude: "WebSearch"})
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter]. Codex lets a call through on "ask", so that is a denial.
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	return hooks.Encode(hooks.Claude(call.Event, verdict)), nil
}
