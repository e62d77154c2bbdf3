package hook

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file shows a call to one handler as that knows it: with its names for things, and in its client's form.

type handler struct {
	site *site
	pin  *state.Pin
	kit.Process
}

func (h handler) String() string { return h.pin.ID + "." + h.Name }

// form is nil for a handler that speaks kit's own protocol.
func (h handler) form() *hookform.Form { return hookform.Of(h.WrittenFor) }

// isForReference reports whether the handler was written for the client whose protocol kit's own is made from.
func (h handler) isForReference() bool { return h.WrittenFor == clients.Reference().Name }

// contextProlongs reports whether the agent is kept going, so that it reads what the handler tells it.
func (h handler) contextProlongs() bool {
	return !h.Async && (h.Event == sdk.SubagentStop || h.Event == sdk.Stop && h.isForReference())
}

// toolAsKnown returns the name by which the handler knows a tool.
func (h handler) toolAsKnown(name string) string {
	if len(h.Servers) == 0 {
		return name
	}
	// One server's name may be the start of another's, so the later and longer one is tried first.
	for _, server := range slices.Backward(slices.Sorted(maps.Keys(h.Servers))) {
		for _, spelling := range []string{server, toolmatch.WithUnderscores(server)} {
			if tool, ok := strings.CutPrefix(name, "mcp__"+spelling+"__"); ok {
				return "mcp__" + h.Servers[server] + "__" + tool
			}
		}
	}
	return name
}

// namesIn returns the key under which a tool's input names an agent or a skill, and the handler's names for those.
func (h handler) namesIn(tool string) (key string, names map[string]string) {
	switch tool {
	case "Task":
		return "subagent_type", h.Agents
	case "Skill":
		return "skill", h.Skills
	}
	return "", nil
}

// asKnown returns a call with the names that the handler knows.
func (h handler) asKnown(call sdk.HookCall) sdk.HookCall {
	call.Tool = h.toolAsKnown(call.Tool)
	call.AgentType = cmp.Or(h.Agents[call.AgentType], call.AgentType)
	key, names := h.namesIn(call.Tool)
	call.ToolInput = renamed(call.ToolInput, key, names)
	return call
}

// asInstalled is the reverse of asKnown, for an input that the handler has changed.
func (h handler) asInstalled(tool, input string) string {
	key, names := h.namesIn(tool)
	installed := map[string]string{}
	for name, known := range names {
		installed[known] = name
	}
	return string(renamed([]byte(input), key, installed))
}

func renamed(input []byte, key string, names map[string]string) []byte {
	if len(names) == 0 {
		return input
	}
	members := hooks.ObjectOf(input)
	name, isListed := names[members.Text(key)]
	if !isListed {
		return input
	}
	members.Set(key, name)
	return textcodec.PlainJSON(members)
}

// view returns a call as the handler is to see it, though not yet encoded.
func (r *run) view(h handler, call sdk.HookCall) hookform.Call {
	view := hookform.Call{HookCall: h.asKnown(call), Name: h.WrittenEvent, Project: h.site.project.Top}
	form := h.form()
	if form == nil {
		return view
	}
	if names := form.Names(call.Event); view.Name == "" && len(names) > 0 {
		view.Name = names[0]
	}
	isOwnClient := r.Adapter == form.Adapter && call.Dialect == ""
	isUnchanged := view.Tool == call.Tool && view.AgentType == call.AgentType &&
		bytes.Equal(view.ToolInput, r.sentInput)
	if isOwnClient && isUnchanged {
		view.Sent, view.SentTool = textcodec.Decode(r.Payload), r.seen.Tool
	}
	return view
}

// input returns what a handler reads on its standard input.
func (r *run) input(h handler, call sdk.HookCall) ([]byte, error) {
	view := r.view(h, call)
	if h.isForReference() && r.Adapter == h.WrittenFor && call.Dialect == "" {
		return r.sentWithChanges(call, view.HookCall), nil
	}
	if h.isForReference() && view.Tool == "Task" {
		view.Tool = "Agent" // kit keeps the tool's earlier name, which its own handlers expect.
	}
	standard, err := handlerInput(view.HookCall, r.seen.extras, h.site.project.Top)
	if err != nil || h.form() == nil {
		return standard, err
	}
	view.Standard, view.Blocks = standard, r.blocksSoFar(call)
	return h.form().Input(view), nil
}

// sentWithChanges returns all that the client sent, with the names that a handler knows.
func (r *run) sentWithChanges(call, known sdk.HookCall) []byte {
	sent := hooks.ObjectOf(textcodec.Decode(r.Payload))
	if known.Tool != call.Tool {
		sent.Set("tool_name", known.Tool)
	}
	if known.AgentType != call.AgentType {
		sent.Set("agent_type", known.AgentType)
	}
	if !bytes.Equal(known.ToolInput, r.sentInput) {
		sent["tool_input"] = known.ToolInput
	}
	return append(textcodec.PlainJSON(sent), '\n')
}

// withServer is for a client that does not say which server a tool belongs to. A guard on one of its kit's servers
// is then told that it is that one, since a guard that is asked too often does less harm than one that never is.
func (r *run) withServer(h handler, call sdk.HookCall) sdk.HookCall {
	server, tool, isOfServer := hookform.ServerTool(call.Tool)
	if !isOfServer || server != "" || call.Event != sdk.PreTool || r.takes(h, call) {
		return call
	}
	servers := slices.Sorted(maps.Keys(h.Servers))
	for _, p := range h.pin.Processes {
		if p.Kind == sdk.KindServer {
			servers = append(servers, p.Name)
		}
	}
	for _, server := range servers {
		guess := call
		guess.Tool = "mcp__" + server + "__" + tool
		if r.takes(h, guess) {
			return guess
		}
	}
	return call
}

// takes reports whether a call passes the handler's filters.
func (r *run) takes(h handler, call sdk.HookCall) bool {
	view := r.view(h, call)
	if len(h.Tools) > 0 {
		isRenamed := view.Tool != call.Tool || !bytes.Equal(view.ToolInput, call.ToolInput)
		// A pattern may spell a name in a way that cannot be replaced.
		takesAsKnown := isRenamed && r.firstMatch(h, h.Tools, view.HookCall) != nil
		if !takesAsKnown && r.firstMatch(h, h.filtersAsInstalled(), call) == nil {
			return false
		}
	}
	if len(h.Sources) > 0 && !slices.Contains(h.Sources, cmp.Or(view.Source, "startup")) {
		return false
	}
	return h.matcherTakes(view)
}

// firstMatch returns what the first of a handler's filters that takes a call has found, or nil.
func (r *run) firstMatch(h handler, filters []string, call sdk.HookCall) *toolmatch.Match {
	match := r.meaningOf(call).Match
	if h.WrittenFor != "" {
		// Such a handler expects the tools that its own client would show it.
		match = r.meaningOf(call).MatchByTool
	}
	for _, text := range filters {
		if found := match(toolrule.Parse(text), h.site.project.Top); found != nil {
			return found
		}
	}
	return nil
}

// withFile names the file in the input of a shell command that a filter for files has taken,
// since the handler looks for it there.
func (r *run) withFile(h handler, call sdk.HookCall) sdk.HookCall {
	if found := r.firstMatch(h, h.Tools, call); call.Tool == "Bash" && found != nil && found.IsFile {
		input := hooks.ObjectOf(call.ToolInput)
		input.Set(fileKey, found.Subject)
		call.ToolInput = textcodec.PlainJSON(input)
	}
	return call
}

const fileKey = "file_path"

// withoutFile is the reverse of withFile, for an input that the handler has changed.
func withoutFile(call sdk.HookCall, changed string) string {
	input := hooks.ObjectOf([]byte(changed))
	if call.Tool != "Bash" || input[fileKey] == nil {
		return changed
	}
	delete(input, fileKey)
	return string(textcodec.PlainJSON(input))
}

// filtersAsInstalled returns the handler's filters with the names that its kit's items have in the clients.
// Those that the handler knows may now belong to the items of another kit.
func (h handler) filtersAsInstalled() []string {
	var pairs []string
	for _, names := range []struct {
		before, after string
		known         map[string]string
	}{{"mcp__", "__", h.Servers}, {"Task(", ")", h.Agents}, {"Agent(", ")", h.Agents}, {"Skill(", ")", h.Skills}} {
		for _, installed := range slices.Sorted(maps.Keys(names.known)) {
			pairs = append(pairs, names.before+names.known[installed]+names.after, names.before+installed+names.after)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	filters := make([]string, len(h.Tools))
	for i, text := range h.Tools {
		filters[i] = replacer.Replace(text)
	}
	return filters
}

// hasFilterFor reports whether a filter names a tool, under either name that the tool has.
func (h handler) hasFilterFor(tool string) bool {
	return slices.ContainsFunc([]string{tool, h.toolAsKnown(tool)}, func(name string) bool {
		call := toolmatch.New(sdk.HookCall{Tool: name}, toolmatch.Circumstances{})
		return slices.ContainsFunc(h.Tools, func(text string) bool { return call.IsNamedBy(toolrule.Parse(text)) })
	})
}

func (h handler) matcherTakes(view hookform.Call) bool {
	if h.Matcher == "" {
		return true
	}
	matcher, subjects := h.Matcher, hookform.Subjects(view.HookCall)
	if form := h.form(); form != nil {
		matcher, subjects = form.Pattern(h.Matcher), form.Subjects(view)
	}
	return subjects == nil || toolmatch.Names(matcher, subjects)
}
