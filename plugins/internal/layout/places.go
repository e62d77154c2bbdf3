package layout

// SkillFolders lists every folder that clients take skills from, in order of preference.
func (s Site) SkillFolders() []Place {
	if s.User() {
		return []Place{
			common("agents/skills", Codex|Cursor|Windsurf|Opencode|Gemini.If(s.usual("gemini"))|Copilot.If(s.usual("copilot"))),
			own("claude/skills", Claude, (Cursor | Opencode | Gencode).If(s.usual("claude"))),
			own("codex/skills", Codex, Cursor.If(s.usual("codex"))),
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

// mergeSkills are the clients that keep one skill of a name, and say nothing of the others.
const mergeSkills = Copilot | Gencode

// SkillPlan chooses the folders for skills.
func (s Site) SkillPlan() Plan { return s.choose(mergeSkills, s.linked(s.SkillFolders())...) }

// commandFolders lists the folders for the commands of the clients that read each other's.
// Copilot and GenCode read Claude Code's too, but let their own win.
func (s Site) commandFolders() []Place {
	return []Place{
		own(s.Path(".codex/skills", "codex/skills"), Codex, Cursor.If(s.usual("codex"))),
		own(s.Path(".claude/commands", "claude/commands"), Claude, Windsurf.If(!s.User())),
		own(s.Path(".cursor/skills", "cursor/skills"), Cursor, 0),
		own(s.Path(".windsurf/skills", "devin/skills"), Windsurf, 0),
		own(s.Path(".github/skills", "copilot/skills"), Copilot, 0),
	}
}

// CommandPlan chooses the folders for commands. Most hold them as skills, which a link can show to any client.
func (s Site) CommandPlan() Plan {
	folders := s.commandFolders()
	folders = s.linked(append(folders, s.SkillFolders()...))[:len(folders)]
	return s.among(Codex|Claude|Cursor|Windsurf|Copilot).choose(mergeSkills, folders...)
}

// CopilotServers is where Copilot CLI looks for servers while there is no .mcp.json.
const CopilotServers = ".github/mcp.json"

// ServerPlan chooses the files for the MCP servers of the clients that read each other's.
func (s Site) ServerPlan() Plan {
	s = s.among(Claude | Copilot | Cursor | Windsurf | Opencode)
	if s.User() {
		return s.choose(0,
			own("claude-state/.claude.json", Claude, Windsurf.If(s.usual("claude"))),
			own("copilot/mcp-config.json", Copilot, 0),
			own("cursor/mcp.json", Cursor, 0),
			own("opencode/opencode.json", Opencode, 0),
			own("devin/mcp_config.json", Windsurf, 0),
		)
	}
	first := Place{Path: ".mcp.json", Writers: Claude | Copilot, Serves: Claude | Copilot | Windsurf}
	if s.CopilotServersInUse() && !s.Clients.Has(Claude) {
		first = own(CopilotServers, Copilot, 0)
	}
	return s.choose(0, first,
		own(".cursor/mcp.json", Cursor, Windsurf),
		own("opencode.json", Opencode, Windsurf),
		own(".devin/mcp_config.json", Windsurf, 0),
	)
}

// CopilotServersInUse reports whether the user has servers that a new .mcp.json would hide.
func (s Site) CopilotServersInUse() bool { return s.Exists(CopilotServers) && !s.Exists(".mcp.json") }
