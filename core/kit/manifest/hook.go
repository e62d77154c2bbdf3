package manifest

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk"
)

// DefaultHookTimeout is how many seconds a handler gets if its block names none.
const DefaultHookTimeout = 60

// Hook is a handler for an event of the client. Its expressions are evaluated once the variables are known.
type Hook struct {
	Name  string
	Event sdk.Event
	// Tools limits a tool event to the tools that match one of these names, patterns or rules.
	Tools []string
	// Sources limits session_start to sessions that began in one of these ways.
	Sources []string
	Command hcl.Expression
	// Env holds variables for the handler, or is nil.
	Env     hcl.Expression
	Timeout int
	At      diag.Position
}

func (d *decoder) hook(block *hcl.Block) {
	h := Hook{Timeout: DefaultHookTimeout}
	h.Name, h.At = d.name(block)
	body := d.Body(block.Body, []string{"event!", "command!", "env", "tools", "sources", "timeout"})
	var event string
	if body.Get("event", &event) && !slices.Contains(sdk.Events(), sdk.Event(event)) {
		var names []string
		for _, known := range sdk.Events() {
			names = append(names, string(known))
		}
		d.Diags.Add(diag.Errorf("there is no event %q", event).At(body.At("event")).Suggest(event, names))
	}
	h.Event = sdk.Event(event)
	if body.Get("tools", &h.Tools) && h.Event != sdk.PreTool && h.Event != sdk.PostTool {
		d.Diags.Add(diag.Errorf("only pre_tool and post_tool hooks take tools").At(body.At("tools")).
			WithFix("Remove this line."))
	}
	if body.Get("sources", &h.Sources) && h.Event != sdk.SessionStart {
		d.Diags.Add(diag.Errorf("only session_start hooks take sources").At(body.At("sources")).
			WithFix("Remove this line."))
	}
	if body.Get("timeout", &h.Timeout) && (h.Timeout < 1 || h.Timeout > 600) {
		d.Diags.Add(diag.Errorf("the timeout is out of range").At(body.At("timeout")).
			WithFix("Give it in seconds, from 1 to 600."))
	}
	h.Command, h.Env = body.Expr("command"), body.Expr("env")
	if h.Command != nil {
		d.m.Hooks = append(d.m.Hooks, h)
	}
}

func (m *Manifest) declaredHooks() (declared []Declaration) {
	for _, h := range m.Hooks {
		declared = append(declared, Declaration{Name: h.Name})
	}
	return declared
}
