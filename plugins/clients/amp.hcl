adapter "amp" {
  client = "Amp"
  proof  = "source only: Amp 0.0.1790142911"
  usage  = "ask for NAME"
  folder = ".amp"
  home   = { path = ".config/amp", env = "XDG_CONFIG_HOME", env_dir = "amp" }

  shell {
    variables    = ["AMP_CURRENT_THREAD_ID"]
    conversation = "AMP_CURRENT_THREAD_ID"
  }
  instructions {
    reads_first = ["AGENTS.md", "AGENT.md", "CLAUDE.md"]
    nested      = ["AGENTS.md"]
  }
  skills {
    reads      = [".agents/skills", ".claude/skills"]
    user_reads = ["~/.agents/skills", "~/.claude/skills"]
    merges     = true
  }
  mcp {
    file             = ".amp/settings.json"
    reads_first      = [".amp/settings.json", ".amp/settings.jsonc"]
    user_reads_first = ["~/.config/amp/settings.json", "~/.config/amp/settings.jsonc"]
    key              = ["amp.mcpServers"]
    variable         = "$${%s}"
    expands          = ["$${"]
    local            = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http             = { url = "URL", headers = "HEADERS" }
    sse              = { url = "URL", headers = "HEADERS" }
    note             = "each of a project's needs `amp mcp approve`"
  }
  hooks {
    file       = ".amp/plugins/kit.ts"
    dialect    = "decision"
    events     = { prompt = "agent.start", pre_tool = "tool.call", stop = "agent.end" }
    no_context = ["pre_tool"]
    tools = {
      Read = "Read", Write = "create_file", Edit = "edit_file", Glob = "glob", Grep = "Grep",
      Bash = ["Bash", "shell_command", "async_shell_command"], WebFetch = "read_web_page", WebSearch = "web_search",
    }
    tool_fields = { command = ["command", "cmd"] }
    note        = "a prompt cannot be refused"
  }
}
