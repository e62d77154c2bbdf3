package layout

// SkillFolders lists every folder that clients take skills from, in order of preference.
func (v View) SkillFolders() []Place {
	if v.User() {
		// These two stop reading the shared folder when a variable moves their own.
		unlessMoved := Gemini.If(v.inUsualPlace("gemini")) | Copilot.If(v.inUsualPlace("copilot"))
		return []Place{
			common("agents/skills", Codex|Cursor|Windsurf|Opencode|unlessMoved),
			own("claude/skills", Claude, (Cursor | Opencode | Gencode).If(v.inUsualPlace("claude"))),
			own("codex/skills", Codex, Cursor.If(v.inUsualPlace("codex"))),
			own("gemini/skills", Gemini, 0),
			own("copilot/skills", Copilot, 0),
			own("devin/skills", Windsurf, 0),
			own("gen/skills", Gencode, 0),
		}
	}
	return []Place{
		common(".agents/skills", Codex|Gemini|Copilot|Cursor|Windsurf|Opencode),
		own(".claude/skills", Claude, Copilot|Cursor|Windsurf|Opencode|Gencode),
		own(".codex/skills", Codex, Cursor),
		own(".gemini/skills", Gemini, 0),
		own(".gen/skills", Gencode, 0),
	}
}

// mergingClients are the clients that keep one skill of a name, and say nothing of the others.
const mergingClients = Copilot | Gencode

// SkillPlan chooses the folders for skills.
func (v View) SkillPlan() Plan { return v.choose(mergingClients, v.linked(v.SkillFolders())...) }

// commandFolders lists the folders for the commands of the clients that read each other's.
// Copilot and GenCode read Claude Code's too, but let their own win.
func (v View) commandFolders() []Place {
	return []Place{
		own(v.Path(".codex/skills", "codex/skills"), Codex, Cursor.If(v.inUsualPlace("codex"))),
		own(v.Path(".claude/commands", "claude/commands"), Claude, Windsurf.If(!v.User())),
		own(v.Path(".cursor/skills", "cursor/skills"), Cursor, 0),
		own(v.Path(".windsurf/skills", "devin/skills"), Windsurf, 0),
		own(v.Path(".github/skills", "copilot/skills"), Copilot, 0),
	}
}

// CommandPlan chooses the folders for commands. Most of these hold commands as skills,
// so a client also reads them if its skills folder is a link to one of these.
func (v View) CommandPlan() Plan {
	folders := v.commandFolders()
	folders = v.linked(append(folders, v.SkillFolders()...))[:len(folders)]
	return v.among(Codex|Claude|Cursor|Windsurf|Copilot).choose(mergingClients, folders...)
}

// CopilotServers is where Copilot CLI looks for servers while there is no .mcp.json.
const CopilotServers = ".github/mcp.json"

// ServerPlan chooses the files for the MCP servers of the clients that read each other's.
func (v View) ServerPlan() Plan {
	v = v.among(Claude | Copilot | Cursor | Windsurf | Opencode)
	if v.User() {
		return v.choose(0,
			own("claude-state/.claude.json", Claude, Windsurf.If(v.inUsualPlace("claude"))),
			own("copilot/mcp-config.json", Copilot, 0),
			own("cursor/mcp.json", Cursor, 0),
			own("opencode/opencode.json", Opencode, 0),
			own("devin/mcp_config.json", Windsurf, 0),
		)
	}
	first := Place{Path: ".mcp.json", Writers: Claude | Copilot, Serves: Claude | Copilot | Windsurf}
	if v.CopilotServersInUse() && !v.Clients.Has(Claude) {
		first = own(CopilotServers, Copilot, 0)
	}
	return v.choose(0, first,
		own(".cursor/mcp.json", Cursor, Windsurf),
		own("opencode.json", Opencode, Windsurf),
		own(".devin/mcp_config.json", Windsurf, 0),
	)
}

// CopilotServersInUse reports whether the user has servers that a new .mcp.json would hide.
func (v View) CopilotServersInUse() bool { return v.Exists(CopilotServers) && !v.Exists(".mcp.json") }
