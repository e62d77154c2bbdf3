package pack

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

//go:embed run
var helpers embed.FS

// runnerSettings is all that run/hooks.mjs knows of the kit and the clients.
type runnerSettings struct {
	Plugin          string `json:"plugin"`
	ProjectVariable string `json:"projectVariable"`
	// Items lists the names of the kit's skills, commands and agents.
	Items []string `json:"items"`
	// Unset lists the variables by which a handler would take the client for another than the reference client.
	Unset   []string                 `json:"unset"`
	Clients map[string]*runnerClient `json:"clients"`
}

type runnerClient struct {
	// Tools holds kit's names for each of the client's tools, and Servers the start of the names of a server's tools.
	Tools      map[string][]string `json:"tools"`
	Servers    map[string]string   `json:"servers"`
	ServerTool string              `json:"serverTool"`
	Fields     profile.Object      `json:"fields"`
	ToolFields profile.Object      `json:"toolFields"`
	Asks       bool                `json:"asks"`
	// Merges means that the client puts a changed input over the call's, and so cannot drop a key.
	Merges bool `json:"merges"`
	// IsReference means that the client's variable for the project can be trusted.
	IsReference    bool                      `json:"isReference"`
	CutsSessionEnd bool                      `json:"cutsSessionEnd"`
	Events         map[sdk.Event]runnerEvent `json:"events"`
}

type runnerEvent struct {
	// Name is the reference client's name for the event.
	Name     string          `json:"name"`
	Handlers []runnerHandler `json:"handlers"`
	// Replies holds the adapter's reply for each part of a verdict, with a slot for the text.
	Replies map[string]json.RawMessage `json:"replies"`
}

type runnerHandler struct {
	Name     string `json:"name"`
	Timeout  int    `json:"timeout"`
	Order    int    `json:"order,omitempty"`
	Async    bool   `json:"async,omitempty"`
	Required bool   `json:"required,omitempty"`
	// IsReferences means that the handler was written for the reference client.
	IsReferences bool              `json:"isReferences,omitempty"`
	Tools        []string          `json:"tools,omitempty"`
	Sources      []string          `json:"sources,omitempty"`
	Matcher      string            `json:"matcher,omitempty"`
	Servers      map[string]string `json:"servers,omitempty"`
	Agents       map[string]string `json:"agents,omitempty"`
	Skills       map[string]string `json:"skills,omitempty"`
}

// mostSeconds keeps a time limit within what the clients' timers hold.
const mostSeconds = 24 * 60 * 60

// runnerEntry tells the runner of an event's handlers, and returns the entry that starts it.
func (j *job) runnerEntry(use hooks.Use, handlers []*process) entry {
	e := entry{event: use.Event, name: use.Name, seconds: spare}
	e.command = fmt.Sprintf("sh %s %s %s", j.inPlugin(j.writeHelper("hooks.sh")), j.adapterName, use.Event)
	event := runnerEvent{Name: clients.Reference().Hooks.Event(use.Event), Replies: j.replies(use.Event)}
	// Those with an order come first, so that the first of them sees the input as the client sent it.
	rank := func(h *process) int { return cmp.Or(h.Order, math.MaxInt) }
	slices.SortStableFunc(handlers, func(a, b *process) int { return cmp.Compare(rank(a), rank(b)) })
	runs := 1
	if use.Event == sdk.PreTool && len(handlers) > 1 {
		// Each handler may change the input once, and all may run again after each change.
		runs += len(handlers)
	}
	for _, h := range handlers {
		e.seconds = min(e.seconds+runs*h.Timeout, mostSeconds)
		event.Handlers = append(event.Handlers, runnerHandler{
			Name: h.Name, Timeout: h.Timeout, Async: h.Async, Order: h.Order, Sources: h.Sources,
			Tools: filtersInJavaScript(h.Tools), Matcher: matcherInJavaScript(h.Matcher),
			Servers: h.Servers, Agents: h.Agents, Skills: h.Skills, Required: h.Required,
			IsReferences: h.isReferences,
		})
	}
	// Where the runner itself fails, as it does without Node.js, no guard has judged the call.
	isGuard := func(h *process) bool { return h.Required || use.Event == sdk.PreTool && !h.Async }
	if slices.ContainsFunc(handlers, isGuard) {
		e.command += orRefuse
	}
	j.runnerClient().Events[use.Event] = event
	return e
}

func (j *job) replies(event sdk.Event) map[string]json.RawMessage {
	const slot = "<text>"
	replies := map[string]json.RawMessage{}
	for part, verdict := range map[string]sdk.Verdict{
		"block": {Block: true, Reason: slot}, "ask": {Ask: true, Reason: slot},
		"context": {Context: slot}, "notice": {Notice: slot},
	} {
		if reply := j.reply(event, verdict); len(reply) > 0 {
			replies[part] = reply
		}
	}
	if event == sdk.PreTool && j.profile.Hooks.Rewrite != "" {
		const input = `{"<input>":true}`
		reply := j.reply(event, sdk.Verdict{UpdatedInput: input})
		replies["update"] = bytes.Replace(reply, []byte(input), []byte(`"<input>"`), 1)
	}
	return replies
}

func (j *job) runnerClient() *runnerClient {
	if known := j.runner.Clients[j.adapterName]; known != nil {
		return known
	}
	b := j.profile.Hooks
	c := &runnerClient{
		Tools: map[string][]string{}, Servers: map[string]string{}, Events: map[sdk.Event]runnerEvent{},
		ServerTool: b.ServerTool, Fields: b.Fields, ToolFields: b.ToolFields, IsReference: j.isReference(),
		Asks: b.Asks, Merges: b.Rewrite == profile.RewriteMerged, CutsSessionEnd: j.cutsSessionEnd,
	}
	for _, tool := range slices.Concat(b.Tools, j.profile.Tools) {
		name := tool.Native
		c.Tools[name] = append([]string{j.profile.HookTool(name)}, j.profile.OtherHookTools(name)...)
	}
	for _, server := range j.Servers {
		switch {
		case j.isReference():
			c.Servers[server.Name] = j.serverInPlugin(server.Name) + "__"
		case j.hidesServers:
			c.Servers[server.Name] = "MCP:"
		default:
			c.Servers[server.Name] = fmt.Sprintf(b.ServerTool, server.Name, "")
		}
	}
	if j.runner.Clients == nil {
		j.runner.Clients = map[string]*runnerClient{}
	}
	j.runner.Clients[j.adapterName] = c
	return c
}

// writeHelper puts one of the fixed scripts into the plugin, and returns its path.
func (p *plugin) writeHelper(name string) string {
	name = "run/" + name
	data, _ := helpers.ReadFile(name) // It is embedded.
	p.write(name, string(data))
	return name
}

// writeRunner completes the runner, if any client needs it.
func (p *plugin) writeRunner() {
	if p.runner.Clients == nil {
		return
	}
	p.runner.Plugin, p.runner.ProjectVariable = p.name, clients.Reference().Hooks.ProjectVariable
	p.runner.Items = []string{}
	for _, item := range slices.Concat(sdk.ItemsOf(p.Skills), sdk.ItemsOf(p.Commands), sdk.ItemsOf(p.Agents)) {
		p.runner.Items = append(p.runner.Items, item.Name)
	}
	for _, c := range targets() {
		p.runner.Unset = append(p.runner.Unset, clients.Named(c.adapterName).Hooks.Variables...)
	}
	for _, name := range []string{"hooks.mjs", "input.mjs", "filters.mjs", "files.mjs", "shell.mjs", "words.mjs"} {
		p.writeHelper(name)
	}
	p.writeJSON("run/hooks.json", p.runner)
}
