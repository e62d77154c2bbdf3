package packaging

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
)

// This file tells a plugin's hooks the names that its servers, agents and skills have in the client it was written for.

// finishHooks completes the hooks, once the plugin's options and the names of its items are known.
// A hook gets only the names that it can meet, since each event reads them all from the lock.
func (r *reader) finishHooks() {
	for _, p := range r.processes {
		if !isHook(p) {
			continue
		}
		if p.get("env") == "" {
			p.set("env", objectOf(r.optionsForHooks()))
		}
		isForReference := p.site.client == clients.Reference()
		if p.event.HasTool() && p.mayMeetServer() {
			p.set("servers", objectOf(r.serversAsKnown(isForReference)))
		}
		if r.prefix == "" {
			continue
		}
		qualifiesAgents := isForReference || p.site.form != nil && p.site.form.QualifiesAgents
		meetsAgents := p.event == sdk.SubagentStart || p.event == sdk.SubagentStop ||
			p.mayMeet("Task") || p.mayMeet("Agent")
		if qualifiesAgents && meetsAgents {
			p.set("agents", objectOf(r.qualifiedNames(sdk.KindAgent)))
		}
		if isForReference && p.mayMeet("Skill") {
			p.set("skills", objectOf(r.qualifiedNames(sdk.KindSkill, sdk.KindCommand)))
		}
	}
}

// mayMeet reports whether a hook's filters may let a call of a tool pass.
func (p *process) mayMeet(tool string) bool {
	return p.event.HasTool() && (p.tools == nil || slices.ContainsFunc(p.tools, func(filter string) bool {
		matches, err := regexp.MatchString(filter, tool)
		return matches || err != nil || strings.HasPrefix(filter, tool+"(")
	}))
}

// mayMeetServer is [process.mayMeet] for the tools of servers.
func (p *process) mayMeetServer() bool {
	return p.tools == nil || slices.ContainsFunc(p.tools, func(filter string) bool {
		tool, _, _ := strings.Cut(filter, "(")
		return tool == "" || hookform.IsPattern(tool) || strings.Contains(tool, "mcp") || strings.Contains(tool, "_")
	})
}

// serversAsKnown returns the HCL for the name by which a handler knows each server, where that is not the kit's.
func (r *reader) serversAsKnown(isForReference bool) map[string]string {
	names := map[string]string{}
	if isForReference {
		// Of a server's names, the first is the one that it has as a part of the plugin.
		for _, pair := range slices.Backward(r.serverNames()) {
			names[pair[1]] = quote(pair[0])
		}
		return names
	}
	for _, p := range r.processes {
		if p.kind == sdk.KindServer && p.written != p.name {
			names[p.name] = quote(p.written)
		}
	}
	return names
}

// qualifiedNames returns the HCL for "plugin:item", by each item's name in the kit.
func (r *reader) qualifiedNames(kinds ...sdk.Kind) map[string]string {
	names := map[string]string{}
	for _, it := range r.items {
		if slices.Contains(kinds, it.kind) {
			names[it.name] = quote(r.prefix + ":" + strings.ReplaceAll(it.written, "/", ":"))
		}
	}
	return names
}
