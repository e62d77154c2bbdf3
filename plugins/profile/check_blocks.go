package profile

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

func (d *decoder) checkInstructions(p *Profile) {
	b := p.Instructions
	if b == nil {
		return
	}
	d.checkCommon(p, "instructions", b.Common)
	d.checkReading(p, "instructions", b.Reading)
	d.required("instructions.reads", b.Own != "" || len(b.UserReads) > 0, `["AGENTS.md"]`)
	if b.Own != "" && !slices.Contains(slices.Concat(b.Reads, b.ReadsFirst), b.Own) {
		d.fail("instructions.own", "Add it to reads or reads_first.", "the client does not read its own file")
	}
	d.checkEscape("instructions", b.Escape)
	d.projectPaths("instructions.if_named", b.IfNamed...)
	d.projectPaths("instructions.nested", b.Nested...)
	d.checkConfig("instructions.list", b.List)
	d.checkConfig("instructions.fallback_list", b.FallbackList)
	if b.List != nil && FormatOf(b.List.File) != sdk.JSON {
		d.fail("instructions.list", "Name a JSON file.", "kit adds to such a list only in JSON")
	}
}

func (d *decoder) checkRules(p *Profile) {
	b := p.Rules
	if b == nil {
		return
	}
	d.checkFolder(p, "rules", b.Common, b.Folder, Markdown, Lines, Plain)
	d.checkReading(p, "rules", b.Reading)
	d.key("rules.paths_key", b.PathsKey)
	d.template("rules.import", b.Import, "%s", 1, "@%s")
	oneOf(d, "rules.paths_as", []ListForm{b.PathsAs}, AsList, AsText)
	d.checkHeader("rules.always", b.Always)
	d.checkHeader("rules.on_paths", b.OnPaths)
	if b.Form == Plain && b.PathsKey != "" {
		d.fail("rules.paths_key", "Remove one of the two.", "a plain file has no header to hold the paths")
	}
}

func (d *decoder) checkSkills(p *Profile) {
	b := p.Skills
	if b == nil {
		return
	}
	d.checkCommon(p, "skills", b.Common)
	d.checkReading(p, "skills", b.Reading)
	d.required("skills.reads", len(b.Reads)+len(b.UserReads) > 0, `[".agents/skills"]`)
	oneOf(d, "skills.supports", b.Supports, Manual, AllowedTools, InlineShell)
	oneOf(d, "skills.dollars", []string{b.Dollars}, DollarsFilled, DollarsFilledUnlessEscaped)
}

func (d *decoder) checkCommands(p *Profile) {
	b := p.Commands
	if b == nil {
		return
	}
	d.checkFolder(p, "commands", b.Common, b.Folder, Markdown, Plain, TOML, Skill)
	d.checkReading(p, "commands", b.Reading)
	oneOf(d, "commands.supports", b.Supports, ArgumentHint, AllowedTools, Manual)
	oneOf(d, "commands.dialect", []string{b.Dialect}, Dialects()...)
	if b.Dialect != "" && b.Arguments+b.Argument+b.File+b.Shell != "" {
		d.fail("commands.dialect", "Give either the dialect or the placeholders.", "a dialect has its own placeholders")
	}
	d.checkPlaceholders(b)
}

// checkPlaceholders refuses any that kit could not keep literal text from becoming.
func (d *decoder) checkPlaceholders(b *Commands) {
	if b.Arguments != "" && !isBreakable(b.Arguments) {
		d.fail("commands.arguments", `Write it like "$ARGUMENTS".`, "commands.arguments is too short")
	}
	before := len(d.faults)
	d.template("commands.argument", b.Argument, "%d", 1, "$%d")
	d.template("commands.file", b.File, "%s", 1, "@%s")
	d.template("commands.shell", b.Shell, "%s", 1, "!{%s}")
	if len(d.faults) > before {
		return
	}
	const fix = "Leave it out. The model is then told in words."
	if b.Shell != "" && !isBreakable(opening(b.Shell)) {
		d.fail("commands.shell", fix,
			"kit cannot keep text from running in a client that needs only %q before it", opening(b.Shell))
	}
	if b.File != "" && b.File != "@%s" && !isBreakable(opening(b.File)) {
		d.fail("commands.file", fix,
			"kit cannot keep text from including a file in a client that needs only %q before it", opening(b.File))
	}
	sign := opening(b.Argument)
	isOneSign := utf8.RuneCountInString(sign) == 1 && strings.HasPrefix(b.Argument, sign+"%d")
	if b.Argument != "" && !isOneSign && !isBreakable(sign) {
		d.fail("commands.argument", fix, "kit cannot keep a number in the text from being read as %q", b.Argument)
	}
	for _, field := range []Field{{"arguments", b.Arguments}, {"argument", b.Argument}, {"file", b.File}} {
		if text := field.Value.(string); strings.Contains(text, "!{") || markdown.MayHaveShell(text) {
			d.fail("commands."+field.Key, fix, "some clients would run %q, and a profile may run no program", text)
		}
	}
}

func (d *decoder) checkAgents(p *Profile) {
	b := p.Agents
	if b == nil {
		return
	}
	d.checkFolder(p, "agents", b.Common, b.Folder, Markdown, Lines, JSON, TOML)
	d.key("agents.tools_key", b.ToolsKey)
	d.key("agents.denied_key", b.DeniedKey)
	d.key("agents.prompt_key", b.PromptKey)
	d.key("agents.turns_key", b.TurnsKey)
	oneOf(d, "agents.tools_as", []ListForm{b.ToolsAs}, AsList, AsText)
	oneOf(d, "agents.empty_tools", []string{b.EmptyTools}, AllTools, NoTools)
	d.checkHeader("agents.read_only", b.ReadOnly)
	d.checkHeader("agents.manual_keys", b.ManualKeys)
	d.checkToolKeys(b)
	d.toolName("agents.harmless_tool", b.HarmlessTool)
	if b.ToolsKey != "" && len(p.Tools) == 0 {
		d.fail("agents.tools_key", `Add them, as in: tools = { Read = "read_file" }`, "the profile names no tools")
	}
	for _, tool := range p.Tools.Claude(b.HarmlessTool) {
		if tool != "TodoWrite" && tool != "AskUserQuestion" {
			d.fail("agents.harmless_tool", "Name a tool that touches nothing, or leave this out.",
				"%q would give an agent %s, which its author has withheld", b.HarmlessTool, tool)
		}
	}
}

// checkToolKeys refuses another use of a key that limits an agent, since its value would replace the list.
func (d *decoder) checkToolKeys(b *Agents) {
	taken := []string{"name", "description", "model", b.TurnsKey}
	if b.Form == JSON || b.Form == TOML {
		taken = append(taken, b.PromptKey)
	}
	for _, field := range slices.Concat(b.Header, b.ReadOnly) {
		taken = append(taken, field.Key)
	}
	for _, key := range []string{b.ToolsKey, b.DeniedKey} {
		if key != "" && slices.Contains(taken, key) {
			d.fail("agents", "Give each key one use.", "the key %q holds an agent's tools, and something else too", key)
		}
		taken = append(taken, key)
	}
}

func (d *decoder) checkServers(p *Profile) {
	b := p.MCP
	if b == nil {
		return
	}
	d.checkEntries(p, "mcp", b.Common, b.Entries)
	d.checkReading(p, "mcp", b.Reading)
	d.projectPaths("mcp.misreads", b.Misreads...)
	d.template("mcp.variable", b.Variable, "%s", 1, "$${%s}")
	d.template("mcp.user_variable", b.UserVariable, "%s", 1, "$${%s}")
	d.template("mcp.variable_default", b.VariableDefault, "%s", 2, "$${%s:-%s}")
	d.key("mcp.tools_key", b.ToolsKey)
	d.key("mcp.denied_key", b.DeniedKey)
	d.checkSettings("mcp", b.Settings)
	oneOf(d, "mcp.variable_in", b.VariableIn, SlotCommand, SlotArgs, SlotEnv, SlotURL, SlotHeaders)
	local := []string{SlotCommand, SlotArgs, SlotEnv}
	remote := []string{SlotURL, SlotHeaders}
	if b.Listed {
		d.checkNameKey(b)
		d.required("mcp.key", len(b.Key) > 0, `["mcpServers"]`)
	}
	d.checkEntry("mcp.local", *b.Local, local, SlotName, SlotVariables, SlotNull)
	d.checkEntry("mcp.http", *b.HTTP, remote, SlotName, SlotVariables, SlotBearer, SlotNull)
	d.checkEntry("mcp.sse", *b.SSE, remote, SlotName, SlotVariables, SlotBearer, SlotNull)
	d.checkEntry("mcp.off", b.Off, nil, SlotName, SlotURL)
}

// checkNameKey checks that one key tells the servers of a list apart, whatever their transport.
func (d *decoder) checkNameKey(b *MCP) {
	key := b.NameKey()
	for _, entry := range []Object{*b.Local, *b.HTTP, *b.SSE, b.Off} {
		if len(entry) > 0 && (key == "" || entry.Text(key) != SlotName) {
			d.fail("mcp.listed", `Give local, http and sse the same key at the top, as in: name = "NAME"`,
				"the entries of a list need one key for their names")
			return
		}
	}
}

func (d *decoder) checkHooks(p *Profile) {
	b := p.Hooks
	if b == nil {
		return
	}
	d.checkEntries(p, "hooks", b.Common, b.Entries)
	d.checkConfig("hooks.fallback", b.Fallback)
	d.projectPaths("hooks.local_file", b.LocalFile)
	if b.Fallback != nil && FormatOf(b.Fallback.File) != sdk.JSON {
		d.fail("hooks.fallback", "Name a JSON file.", "kit looks for the user's hooks only in JSON")
	}
	var events []string
	for _, event := range sdk.Events() {
		events = append(events, string(event))
	}
	for _, field := range b.Events {
		d.key("hooks.events", strings.Join(Texts(field.Value), " "))
	}
	oneOf(d, "hooks.events", keysOf(b.Events), events...)
	oneOf(d, "hooks.unheeded", b.Unheeded, events...)
	oneOf(d, "hooks.no_context", b.NoContext, events...)
	oneOf(d, "hooks.block_as_context", b.BlockAsContext, events...)
	oneOf(d, "hooks.dialect", []HookDialect{b.Dialect},
		ClaudeHooks, DecisionHooks, ContinueHooks, PermissionHooks, StatusHooks)
	oneOf(d, "hooks.caveats", keysOf(b.Caveats), events...)
	oneOf(d, "hooks.event_entries", keysOf(b.EventEntries), events...)
	for _, field := range b.EventEntries {
		entry, _ := field.Value.(Object)
		d.required("hooks.event_entries", len(entry) > 0, `{ stop = { command = "COMMAND" } }`)
		d.checkEntry("hooks.event_entries", entry, []string{SlotCommand}, SlotEvent)
	}
	if b.Rewrite != "" {
		oneOf(d, "hooks.rewrite", []HookRewrite{b.Rewrite}, RewriteAlone, RewriteAllowed, RewriteMerged)
	}
	if b.Asks && b.Dialect == StatusHooks {
		d.fail("hooks.asks", "Remove it.", "an exit status cannot ask the person")
	}
	d.required("hooks.entry", len(b.Entry) > 0, `{ command = "COMMAND" }`)
	d.checkEntry("hooks.entry", b.Entry, []string{SlotCommand}, SlotEvent)
	if slices.Contains(Texts(b.Entry), SlotEvent) {
		d.required("hooks.key", len(b.Key) > 0, `["hooks"]`)
	}
	d.checkTools("hooks.tools", b.Tools)
	if len(p.Tools)+len(b.Tools) == 0 && b.Event(sdk.PreTool)+b.Event(sdk.PostTool)+b.Event(sdk.ToolFailure) != "" {
		d.fail("hooks", `Add them to the profile, as in: tools = { Bash = "run", Write = "write_file" }`,
			"no guard on a tool could match, since the profile names no tools")
	}
	oneOf(d, "hooks.fields", keysOf(b.Fields), "session_id", "agent_id", "cwd", "transcript_path", "source", "prompt",
		"tool_name", "tool_input", "tool_response", "stop_hook_active", "last_assistant_message", "agent_type",
		"agent_transcript_path", "trigger", "custom_instructions", "reason", "message", "title", "notification_type",
		"error", "is_interrupt")
	oneOf(d, "hooks.tool_fields", keysOf(b.ToolFields), "command", "file_path", "content", "old_string", "new_string",
		"replace_all", "notebook_path", "path", "pattern", "url", "query", "prompt", "subagent_type", "skill")
	if m := p.MCP; m != nil && m.File != "" && m.File == b.File && slices.Equal(m.Key, b.Key) {
		d.fail("mcp.key", "Give each its own key.", "servers and hooks have the same place in %s", b.File)
	}
	if d.isWritten("hooks.server_tool") {
		d.template("hooks.server_tool", b.ServerTool, "%s", 2, "mcp__%s__%s")
	}
	d.projectPaths("hooks.also_runs", b.AlsoRuns)
	if b.Sample != "" && !json.Valid([]byte(b.Sample)) {
		d.fail("hooks.sample", "Copy what the client sends to a hook.", "the sample is not JSON")
	}
}

func keysOf(object Object) (keys []string) {
	for _, field := range object {
		keys = append(keys, field.Key)
	}
	return keys
}
