# San is GenCode, rewritten and renamed.
adapter "san" {
  client     = "San (formerly GenCode)"
  short_name = "San"
  proof      = "source only: San 1.22"
  home       = { path = ".san" }

  instructions { reads = ["AGENTS.md"] }
  rules {
    dir  = ".san/rules"
    form = "plain"
  }
  skills {
    reads      = [".san/skills", ".claude/skills"]
    user_reads = ["~/.san/skills", "~/.claude/skills"]
    merges     = true
    supports   = ["disable-model-invocation"]
    note       = "each is only a slash command until you make it active"
  }
  commands {
    dir      = ".san/commands"
    verbatim = true
  }
  tools = {
    Read = "Read", Write = "Write", Edit = "Edit", Bash = "Bash", WebFetch = "WebFetch", WebSearch = "WebSearch",
    Task = "Agent", TodoWrite = ["TaskCreate", "TaskGet", "TaskUpdate"],
  }
  server_tool = "mcp__%s__%s"
  agents {
    dir             = ".san/agents"
    tools_key       = "allow_tools"
    denied_key      = "deny_tools"
    empty_tools     = "all"
    harmless_tool   = "TaskGet"
    turns_key       = "max-steps"
    shortest_prompt = 1
  }
  mcp {
    file     = ".san/mcp.json"
    variable = "$${%s}"
    expands  = ["$${"]
  }
  hooks {
    file             = ".san/settings.json"
    dialect          = "continue"
    asks             = true
    no_context       = ["pre_tool"]
    unheeded         = ["post_tool", "tool_failure", "subagent_start", "subagent_stop", "pre_compact"]
    project_variable = "SAN_PROJECT_DIR"
    note             = "a project's hooks for an event replace those in your home"
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      notification   = "Notification", session_end = "SessionEnd",
    }
  }
  permissions {
    file     = ".san/settings.json"
    forms    = { Bash = "Bash(%s)", WebFetch = "WebFetch(domain:%s)" }
    commands = "colon"
  }
}
