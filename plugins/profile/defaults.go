package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// fillDefaults gives each attribute that is not written its usual value, so that no reader of a profile has to.
func (p *Profile) fillDefaults() {
	p.Client = cmp.Or(p.Client, p.Name)
	p.ShortName = cmp.Or(p.ShortName, p.Client)
	p.Version = cmp.Or(p.Version, "1.0.0")
	p.Usage = cmp.Or(p.Usage, "/NAME")
	if p.Home != nil {
		p.Home.Name = cmp.Or(p.Home.Name, p.Name)
		p.Folder = cmp.Or(p.Folder, p.Home.Path)
	}
	p.Folder = cmp.Or(p.Folder, "."+p.Name)
	if p.Markers == nil {
		p.Markers = []string{p.Folder}
	}
	if p.Instructions != nil {
		p.Instructions.Own = cmp.Or(p.Instructions.Own, first(p.Instructions.Reads), first(p.Instructions.ReadsFirst))
	}
	if p.Rules != nil {
		p.Rules.fillDefaults()
		p.Rules.PathsAs = cmp.Or(p.Rules.PathsAs, AsList)
	}
	if p.Skills != nil {
		p.Skills.Usage = cmp.Or(p.Skills.Usage, p.Usage)
		p.Skills.Twice = cmp.Or(p.Skills.Twice, "may list each twice")
	}
	if p.Commands != nil {
		p.Commands.fillDefaults()
	}
	if p.Agents != nil {
		p.Agents.fillDefaults(p)
	}
	if p.MCP != nil {
		p.MCP.fillDefaults()
	}
	if p.Hooks != nil {
		p.Hooks.fillDefaults(p)
	}
	if p.Permissions != nil {
		p.Permissions.fillDefaults()
	}
}

func first(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}

func (f *Folder) fillDefaults() {
	f.Form = cmp.Or(f.Form, Markdown)
	usual := map[Form]string{TOML: ".toml", JSON: ".json", Skill: "/SKILL.md"}
	f.Suffix = cmp.Or(f.Suffix, usual[f.Form], ".md")
}

func (a *Agents) fillDefaults(p *Profile) {
	a.Folder.fillDefaults()
	if len(p.Tools) > 0 {
		a.ToolsKey = cmp.Or(a.ToolsKey, "tools")
	}
	a.PromptKey = cmp.Or(a.PromptKey, "prompt")
	a.ToolsAs = cmp.Or(a.ToolsAs, AsList)
	// To assume the other meaning could give an agent every tool.
	a.EmptyTools = cmp.Or(a.EmptyTools, AllTools)
}

// AnyDollarWord stands, in [MCP.Expands], for a dollar sign before a name or a brace.
const AnyDollarWord = "$NAME"

func (m *MCP) fillDefaults() {
	if m.Key == nil {
		m.Key = []string{"mcpServers"}
	}
	opening, _, _ := strings.Cut(cmp.Or(m.Variable, m.UserVariable), "%s")
	switch {
	case m.Expands != nil || opening == "":
	case strings.HasPrefix(opening, "$"):
		m.Expands = []string{AnyDollarWord}
	default:
		m.Expands = []string{opening}
	}
	remote := func(transport string) *Object {
		return &Object{{"type", transport}, {"url", SlotURL}, {"headers", SlotHeaders}}
	}
	if m.HTTP == nil {
		m.HTTP = remote("http")
		m.SSE = cmp.Or(m.SSE, remote("sse"))
	}
	m.SSE = cmp.Or(m.SSE, &Object{})
	m.Local = cmp.Or(m.Local, &Object{
		{"type", "stdio"}, {"command", SlotCommand}, {"args", SlotArgs}, {"env", SlotEnv},
	})
}

// ClaudeEvents returns the names of the basic events in Claude Code, which most clients share.
func ClaudeEvents() Object {
	return Object{
		{string(sdk.SessionStart), "SessionStart"}, {string(sdk.Prompt), "UserPromptSubmit"},
		{string(sdk.PreTool), "PreToolUse"}, {string(sdk.PostTool), "PostToolUse"}, {string(sdk.Stop), "Stop"},
	}
}

func (h *Hooks) fillDefaults(p *Profile) {
	// With only an underscore between its parts, the name of any unknown tool would pass for that of a server's.
	if p.ServerTool != "%s_%s" {
		h.ServerTool = cmp.Or(h.ServerTool, p.ServerTool)
	}
	if h.Key == nil {
		h.Key = []string{"hooks"}
	}
	if h.Events == nil {
		h.Events = ClaudeEvents()
	}
	if h.Entry == nil {
		h.Entry = Object{{"hooks", []any{Object{{"type", "command"}, {"command", SlotCommand}}}}}
	}
	h.Dialect = cmp.Or(h.Dialect, ClaudeHooks)
}

// Event returns the client's name for an event, or "" if it has none.
func (h *Hooks) Event(event sdk.Event) string { return h.Events.Text(string(event)) }

// EntryFor returns the element of an event's list.
func (h *Hooks) EntryFor(event sdk.Event) Object {
	if entry, ok := h.EventEntries.Get(string(event)).(Object); ok {
		return entry
	}
	return h.Entry
}

// NameKey returns the key under which a server's entry has its name, or "".
func (m *MCP) NameKey() string {
	for _, field := range slices.Concat(*m.Local, *m.HTTP, *m.SSE) {
		if field.Value == SlotName {
			return field.Key
		}
	}
	return ""
}
