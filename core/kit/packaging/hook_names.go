package packaging

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// This file tells a plugin's hooks the names that its servers, agents and skills have in the client it was written for.

// unset is the expression of an attribute that is not printed.
const unset = `""`

// leaveRoomForNames adds the attributes that finishHooks fills in. A hook gets only those that it can have a use for,
// since consent is asked for again whenever one of them changes.
func (r *reader) leaveRoomForNames(p *process, site hookSite, filters []string) {
	event := site.event.As
	names := func(words ...string) bool {
		text := strings.Join(filters, " ")
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	mayBeServers := func(filter string) bool {
		tool, _, _ := strings.Cut(filter, "(")
		return strings.Contains(filter, "mcp") || tool == "" || isPattern(tool) || strings.Contains(tool, "_")
	}
	if event.HasTool() && (filters == nil || slices.ContainsFunc(filters, mayBeServers)) {
		p.set("servers", unset)
	}
	if site.form != nil {
		return
	}
	if event == sdk.SubagentStart || event == sdk.SubagentStop || names("Task", "Agent") {
		p.set("agents", unset)
	}
	if names("Skill") {
		p.set("skills", unset)
	}
}

// finishHooks completes the hooks, once the plugin's options and servers are known.
func (r *reader) finishHooks() {
	agents := sync.OnceValue(func() string { return objectOf(r.qualifiedNames(sdk.KindAgent)) })
	skills := sync.OnceValue(func() string { return objectOf(r.qualifiedNames(sdk.KindSkill, sdk.KindCommand)) })
	for _, p := range r.processes {
		if !isHook(p) {
			continue
		}
		if p.get("env") == "" {
			p.set("env", objectOf(r.optionsForHooks()))
		}
		for i, a := range p.attributes {
			switch a.name {
			case "servers":
				p.attributes[i].expression = objectOf(r.serversAsKnown(p.get("written_for") == ""))
			case "agents":
				p.attributes[i].expression = agents()
			case "skills":
				p.attributes[i].expression = skills()
			}
		}
	}
}

// get returns the expression of an attribute, or "" if it has none.
func (p *process) get(name string) string {
	if i := slices.IndexFunc(p.attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		return p.attributes[i].expression
	}
	return ""
}

// notInToolName matches what the reference client replaces with an underscore in the name of a tool.
var notInToolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\w-]`) })

// serversAsKnown returns the HCL for the name by which a handler knows each server.
func (r *reader) serversAsKnown(isForReference bool) map[string]string {
	names := map[string]string{}
	for _, p := range r.processes {
		if p.kind != sdk.KindServer {
			continue
		}
		name := p.written
		if isForReference && r.prefix != "" {
			tool := fmt.Sprintf(clients.Reference().Plugin.ServerTool, r.prefix, p.written, "")
			name = notInToolName().ReplaceAllString(strings.TrimSuffix(strings.TrimPrefix(tool, "mcp__"), "__"), "_")
		}
		names[p.name] = quote(name)
	}
	return names
}

// qualifiedNames returns the HCL for "plugin:item", by each item's name in the kit.
func (r *reader) qualifiedNames(kinds ...sdk.Kind) map[string]string {
	names := map[string]string{}
	for _, it := range r.items {
		if r.prefix == "" || !slices.Contains(kinds, it.kind) {
			continue
		}
		// The items have not been read yet, and an item's header may give it another name than its file does.
		read := *it
		if err := r.convert(&read); err == nil {
			names[manifest.Slug(read.written)] = quote(r.prefix + ":" + strings.ReplaceAll(read.written, "/", ":"))
		}
	}
	return names
}
