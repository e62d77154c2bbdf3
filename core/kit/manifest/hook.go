package manifest

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
)

// DefaultHookTimeout is how many seconds a handler gets if its block names none.
const DefaultHookTimeout = 60

// MaxHookTimeout is the most seconds that a block may give its handler.
const MaxHookTimeout = 600

// MaxStopBlocks is how often in a row handlers may keep an agent from stopping.
// Claude Code has the same cap; Codex has none.
const MaxStopBlocks = 8

// Hook is a handler for an event of the client. Its expressions are evaluated once the variables are known.
type Hook struct {
	Name  string
	Event sdk.Event
	// Tools limits a tool event to the tools that match one of these names, patterns or rules.
	Tools []string
	// Sources limits session_start to sessions that began in one of these ways.
	Sources []string
	// Matcher limits the event by what it is about, in the way of the client that the handler was written for.
	Matcher string
	Command hcl.Expression
	// WindowsCommand is a line for PowerShell that takes the place of Command on Windows.
	WindowsCommand string
	// Dir is the folder in which the handler starts, or is nil for the project's.
	Dir hcl.Expression
	// Env holds variables for the handler, or is nil.
	Env     hcl.Expression
	Timeout int
	// Async means that the client does not wait for the handler.
	Async bool
	// Required means that the call or the prompt is refused if the handler fails, or has no consent.
	Required bool
	// Order, unless it is zero, is the handler's place among those of its kit that run one after another.
	Order int
	// WrittenFor names the adapter whose client's protocol the handler speaks, if that is not kit's own.
	// WrittenEvent is that client's name for the event, where it has several.
	WrittenFor, WrittenEvent string
	// Servers, Agents and Skills hold the names by which the handler knows those, by their names in the kit.
	Servers, Agents, Skills map[string]string
	At                      diag.Position
}

func (d *decoder) hook(block *hcl.Block) {
	h := Hook{Timeout: DefaultHookTimeout}
	h.Name, h.At = d.name(block)
	body := d.Body(block.Body, []string{
		"event!", "command!", "env", "tools", "sources", "timeout", "matcher", "windows_command", "dir", "async",
		"required", "order", "written_for", "written_event", "servers", "agents", "skills",
	})
	var event string
	if body.Get("event", &event) && !slices.Contains(sdk.Events(), sdk.Event(event)) {
		var names []string
		for _, known := range sdk.Events() {
			names = append(names, string(known))
		}
		d.Diags.Add(diag.Errorf("there is no event %q", event).At(body.At("event")).Suggest(event, names))
	}
	h.Event = sdk.Event(event)
	if body.Get("tools", &h.Tools) && !h.Event.HasTool() {
		d.Diags.Add(diag.Errorf("only pre_tool, post_tool and tool_failure hooks take tools").At(body.At("tools")).
			WithFix("Remove this line."))
	}
	if body.Get("sources", &h.Sources) && h.Event != sdk.SessionStart {
		d.Diags.Add(diag.Errorf("only session_start hooks take sources").At(body.At("sources")).
			WithFix("Remove this line."))
	}
	if body.Get("timeout", &h.Timeout) && (h.Timeout < 1 || h.Timeout > MaxHookTimeout) {
		d.Diags.Add(diag.Errorf("the timeout is out of range").At(body.At("timeout")).
			WithFix("Give it in seconds, from 1 to %d.", MaxHookTimeout))
	}
	d.hookForm(body, &h)
	d.hookMatcher(body, &h)
	if body.Get("order", &h.Order) && h.Order < 1 {
		d.Diags.Add(diag.Errorf("the order is out of range").At(body.At("order")).WithFix("Count from 1."))
	}
	body.Get("async", &h.Async)
	body.Get("required", &h.Required)
	if h.Required && (h.Async || !h.Event.IsGuard()) {
		d.Diags.Add(diag.Errorf("only pre_tool and prompt hooks that are not async take required").
			At(body.At("required")).WithFix("Remove this line."))
	}
	body.Get("windows_command", &h.WindowsCommand)
	body.Get("servers", &h.Servers)
	body.Get("agents", &h.Agents)
	body.Get("skills", &h.Skills)
	h.Command, h.Env, h.Dir = body.Expr("command"), body.Expr("env"), body.Expr("dir")
	if h.Command != nil {
		d.m.Hooks = append(d.m.Hooks, h)
	}
}

// hookForm reads which client a handler was written for.
func (d *decoder) hookForm(body hcldoc.Body, h *Hook) {
	body.Get("written_for", &h.WrittenFor)
	body.Get("written_event", &h.WrittenEvent)
	form := hookform.Of(h.WrittenFor)
	switch {
	case form == nil && h.WrittenFor != "" && h.WrittenFor != clients.Reference().Name:
		known := []string{clients.Reference().Name}
		for _, form := range hookform.All() {
			known = append(known, form.Adapter)
		}
		d.Diags.Add(diag.Errorf("kit runs no handlers that were written for %q", h.WrittenFor).
			At(body.At("written_for")).WithFix("Name one of %s.", strings.Join(known, ", ")))
	case form == nil && h.WrittenEvent != "":
		d.Diags.Add(diag.Errorf("only a hook that was written for a client with other events takes written_event").
			At(body.At("written_event")).WithFix("Remove this line, or correct written_for."))
	case form == nil:
	case form.Names(h.Event) == nil:
		d.Diags.Add(diag.Errorf("%s has no %s event", h.WrittenFor, h.Event).At(body.At("written_for")).
			WithFix("Correct the event, or remove this line."))
	case h.WrittenEvent != "" && !slices.Contains(form.Names(h.Event), h.WrittenEvent):
		d.Diags.Add(diag.Errorf("%q is no %s event of %s", h.WrittenEvent, h.Event, h.WrittenFor).
			At(body.At("written_event")).WithFix("Name one of %s.", strings.Join(form.Names(h.Event), ", ")))
	}
}

func (d *decoder) hookMatcher(body hcldoc.Body, h *Hook) {
	switch {
	case !body.Get("matcher", &h.Matcher):
	case h.Event == sdk.Prompt || h.Event == sdk.Stop:
		d.Diags.Add(diag.Errorf("%s hooks take no matcher", h.Event).At(body.At("matcher")).
			WithFix("Remove this line."))
	case h.Event.HasTool() && hookform.Of(h.WrittenFor) == nil:
		d.Diags.Add(diag.Errorf("%s hooks take tools, and no matcher", h.Event).At(body.At("matcher")).
			WithFix("Write tools = [%q].", h.Matcher))
	}
}

func (m *Manifest) declaredHooks() (declared []Declaration) {
	for _, h := range m.Hooks {
		declared = append(declared, Declaration{Name: h.Name})
	}
	return declared
}
