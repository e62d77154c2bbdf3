package gencode

import (
	"strings"

	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

var events = hooks.Events{SessionStart: "SessionStart", PreTool: "PreToolUse", PostTool: "PostToolUse", Stop: "Stop"}

// refusal turns a blocking verdict into exit status 2, the only answer that GenCode heeds.
// GenCode runs hooks in bash on every system, and a missing kit prints no verdict.
const refusal = ` | grep '^{"decision":"block"' >&2 && exit 2;`

func projectHooks(req *sdk.Request, out *sdk.Output, file string) {
	for _, use := range events.InUse(req, out, Name) {
		if use.Event == sdk.PreTool {
			use.Command = strings.Replace(use.Command, ";", refusal, 1)
		} else {
			hooks.Lose(req, out, use.Event, "the hook's answer",
				"GenCode runs the hook, but heeds only the refusal of a tool call")
		}
		use.Entry(out, use.Group(hooks.Timeout*1000), file, "hooks")
	}
}

// DecodeHook implements [sdk.HookAdapter]. GenCode's tools have Claude Code's names.
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	call, err := hooks.Decode(in)
	if in.Event == sdk.SessionStart {
		call.Source = "startup"
	}
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	return hooks.Encode(hooks.Flat(events.Name(call.Event), verdict)), nil
}
