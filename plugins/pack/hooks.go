package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// entry is one command in a client's file of hooks.
type entry struct {
	event sdk.Event
	// name is the client's name for the event.
	name, matcher, command string
	seconds                int
}

// spare is how many seconds a client waits beyond the handlers' own time limits.
const spare = 10

// orRefuse makes a refusal of a command's failure.
const orRefuse = " || exit 2"

func (j *job) writeHooks() {
	entries := slices.Concat(j.ruleEntries(), j.handlerEntries())
	if j.isExtension && entries == nil {
		return
	}
	// The other clients get a file even without hooks, since they would otherwise read the extension's.
	byName := map[string][]profile.Object{}
	for _, e := range entries {
		byName[e.name] = append(byName[e.name], j.spell(e))
	}
	j.writeJSON(j.hookFile(), append(slices.Clip(j.hookFileKeys), profile.Field{Key: "hooks", Value: byName}))
}

func (j *job) spell(e entry) profile.Object {
	if j.isExtension {
		// The reference client always reads this file too. It has no such variable, and so skips the entry.
		e.command = fmt.Sprintf(`[ -z %s ] || %s`, j.inPlugin(""), e.command)
	}
	handler := profile.Object{{Key: "type", Value: "command"}, {Key: "command", Value: e.command}}
	if !j.limitsSessionEnd || e.event != sdk.SessionEnd {
		handler = append(handler, profile.Field{Key: j.timeoutKey, Value: e.seconds * j.perSecond})
	}
	var matcher profile.Object
	if e.matcher != "" {
		matcher = profile.Object{{Key: "matcher", Value: e.matcher}}
	}
	if j.flatHooks {
		return append(matcher, handler...)
	}
	return append(matcher, profile.Field{Key: "hooks", Value: []profile.Object{handler}})
}

// inPlugin spells a file of the plugin, or with "" its folder, as a word of a hook's command.
func (j *job) inPlugin(name string) string {
	return `"` + strings.TrimSuffix(braced(j.profile.Plugin.RootVariable)+"/"+name, "/") + `"`
}

// handlerEntries has an entry for each handler that the client can run by itself,
// and one for each event at which the runner must stand between the two.
func (j *job) handlerEntries() (entries []entry) {
	usable := &sdk.Request{}
	for _, hook := range j.Hooks {
		if hook.Kind == sdk.KindHook && !hook.WatchesGuards && j.canRun(hook.Item) {
			usable.Hooks = append(usable.Hooks, hook)
		}
	}
	for _, use := range hooks.InUse(j.profile, usable, j.report) {
		var translated []*process
		for _, item := range use.Items {
			handler := j.processes[item.ID()]
			j.writeScript(handler, nil)
			j.loseAttributes(item, handler)
			j.loseFilters(item, handler)
			if handler.WrittenFor != "" || j.isPlain(handler, use) {
				entries = append(entries, j.directEntry(use, handler))
			} else {
				translated = append(translated, handler)
			}
		}
		if translated != nil {
			j.loseChangedInput(use, translated)
			entries = append(entries, j.runnerEntry(use, translated))
		}
	}
	return entries
}

func (j *job) canRun(item sdk.Item) bool {
	handler := j.processOf(item)
	switch {
	case handler == nil:
	case handler.WrittenFor == "":
		return true
	case handler.WrittenFor != j.adapterName:
		j.report.Lose(item, sdk.WholeItem, "it is written for "+handler.WrittenFor+", and only kit can translate that")
	case handler.Tools != nil && handler.WrittenEvent == "" || handler.Sources != nil:
		j.report.Lose(item, sdk.WholeItem, "only kit can filter a hook in the client's own form by tools or sources")
	default:
		return true
	}
	return false
}

func (j *job) loseAttributes(item sdk.Item, handler *process) {
	if handler.WindowsCommand != "" {
		j.report.Lose(item, "the command for Windows", "a plugin's hooks run through sh")
	}
	if handler.WrittenFor == "" && handler.Async {
		j.report.Lose(item, "the answer of an async hook", "only kit keeps that for a later event")
	}
	if handler.WrittenFor == "" {
		return
	}
	if handler.Required {
		j.report.Lose(item, "refusing after a time-out or an answer that cannot be read",
			"the client judges a hook in its own form, and may go on")
	}
	if handler.Async || handler.Order > 0 {
		j.report.Lose(item, "async and order", "the client runs a hook in its own form as it sees fit")
	}
	for _, names := range []map[string]string{handler.Servers, handler.Agents, handler.Skills} {
		for name, known := range names {
			if name != known {
				j.report.Lose(item, "its own names for servers, agents and skills", "only kit can translate those")
				return
			}
		}
	}
}

// loseFilters reports the filters that no call in this client would ever pass.
func (j *job) loseFilters(item sdk.Item, handler *process) {
	if handler.WrittenFor != "" {
		return
	}
	known := slices.Concat(j.profile.Tools, j.profile.Hooks.Tools)
	for _, filter := range handler.Tools {
		names, _, hasPattern := strings.Cut(filter, "(")
		if names == "Read" && hasPattern && !handler.isReferences {
			continue // It takes shell commands too, which every client has.
		}
		for name := range strings.SplitSeq(names, "|") {
			isName := func(tool profile.Tool) bool { return tool.Claude == name }
			// Every client changes files, if only by a patch. The two names for a subagent count as one.
			isEverywhere := slices.Contains([]string{"Write", "Edit", "Agent"}, name)
			switch {
			case strings.HasPrefix(name, "mcp__") && name != "mcp__.*" && j.hidesServers:
				j.report.Lose(item, "a filter for one server's tools",
					"the client does not say which server it calls, so a guard for one of the kit's servers "+
						"takes that tool of any server, and other such filters take nothing")
			case isEverywhere || slices.ContainsFunc(known, isName):
			case slices.ContainsFunc(clients.Reference().Tools, isName):
				j.report.Lose(item, "the filter for "+name, "the client tells hooks of no such tool")
			}
		}
	}
}

// loseChangedInput reports the guards that the client runs beside the runner, which may change a call's input.
func (j *job) loseChangedInput(use hooks.Use, translated []*process) {
	for _, item := range use.Items {
		if use.Event == sdk.PreTool && !slices.Contains(translated, j.processes[item.ID()]) {
			j.report.Lose(item, "seeing an input that another hook has changed",
				"the client runs a hook in its own form as it sees fit")
		}
	}
}

// isPlain reports whether a handler that was written for the reference client can do without the runner there.
// That is not so where it may see the name of a server, an agent or a skill, which a plugin changes,
// or where another handler may change the input that it guards.
func (j *job) isPlain(handler *process, use hooks.Use) bool {
	isOfSubagent := handler.Event == sdk.SubagentStart || handler.Event == sdk.SubagentStop
	isOneOfSeveralGuards := use.Event == sdk.PreTool && len(use.Items) > 1
	needsRunner := handler.Async || handler.Order > 0 || handler.Required
	if !j.isReference() || !handler.isReferences || needsRunner || isOfSubagent || isOneOfSeveralGuards {
		return false
	}
	if !handler.Event.HasTool() {
		return handler.Matcher == "" || handler.Sources == nil
	}
	isOther := func(tool string) bool {
		return clients.Reference().Tools.Claude(tool) == nil && tool != "MultiEdit" ||
			slices.Contains([]string{"Agent", "Task", "Skill"}, tool)
	}
	return !slices.ContainsFunc(strings.Split(strings.Join(handler.Tools, "|"), "|"), isOther)
}

func (j *job) directEntry(use hooks.Use, handler *process) entry {
	e := entry{
		event: use.Event, name: cmp.Or(handler.WrittenEvent, use.Name), matcher: handler.Matcher,
		command: "sh " + j.inPlugin(handler.script()), seconds: handler.Timeout,
	}
	if use.Event == sdk.PreTool && !j.changesByAllow {
		e.command = "sh " + j.inPlugin(j.writeHelper("guard.sh")) + " " + j.inPlugin(handler.script())
	}
	if handler.Required {
		e.command += orRefuse
	}
	if handler.WrittenFor == "" {
		names := slices.Concat(j.withOtherNames(handler.Tools), handler.Sources)
		e.matcher = cmp.Or(e.matcher, strings.Join(names, "|"))
	}
	return e
}

// withOtherNames adds the client's tools that kit counts among those of some filters, as PowerShell is for Bash.
func (j *job) withOtherNames(filters []string) []string {
	names := strings.FieldsFunc(strings.Join(filters, "|"), func(c rune) bool { return c == '|' })
	for _, tool := range j.profile.Hooks.Tools {
		if slices.Contains(names, tool.Claude) && !slices.Contains(names, tool.Native) {
			names = append(names, tool.Native)
		}
	}
	return names
}
