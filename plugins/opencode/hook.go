package opencode

import (
	_ "embed"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// plugin stands in for a hook file, which opencode does not have. It sends what Claude Code would.
//
//go:embed plugin.js
var plugin string

func projectHooks(req *sdk.Request, out *sdk.Output, name string) {
	commands := map[sdk.Event][]string{}
	var items []sdk.Item
	for _, use := range hooks.ClaudeEvents.InUse(req, out, Name) {
		// No shell is involved, so the plugin itself ignores a failure.
		command, _, _ := strings.Cut(use.Command, ";")
		commands[use.Event] = strings.Fields(command)
		items = append(items, use.Items...)
	}
	if len(items) > 0 {
		const declaration = "const commands = "
		source := strings.Replace(plugin, declaration+"{}", declaration+string(hooks.JSON(commands)), 1)
		out.Write(name, []byte(source), items...)
	}
}

// DecodeHook implements [sdk.HookAdapter].
func (Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	call, err := hooks.Decode(in)
	if call.Tool == "write" {
		call.Tool = "Write"
	}
	hooks.Translate(&call, append([]agents.Tool{{Claude: "Edit", Native: "multiedit"}}, permissions...)...)
	return call, err
}

// EncodeVerdict implements [sdk.HookAdapter].
func (Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	verdict = hooks.Fit(call.Event, verdict, hooks.CannotAsk)
	return hooks.Encode(hooks.Flat("", verdict)), nil
}
