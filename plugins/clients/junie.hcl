adapter "junie" {
  client     = "JetBrains Junie"
  short_name = "Junie"
  proof      = "documentation only, partly second-hand"
  home       = { path = ".junie", env = "JUNIE_HOME" }

  instructions {
    reads_first = [".junie/AGENTS.md", "AGENTS.md", ".junie/guidelines.md"]
    own         = "AGENTS.md"
  }
  skills { reads = [".junie/skills", ".agents/skills"] }
  # In Junie's own commands, every $word is an argument that must be given.
  commands {
    dir      = ".junie/skills"
    form     = "skill"
    verbatim = true
  }
  tools = {
    Read      = "Read", Write = "Write", Edit = "Edit", Glob = "Glob", Grep = "Grep", Bash = "Bash",
    WebSearch = "WebSearch", AskUserQuestion = "AskUserQuestion",
  }
  agents {
    dir             = ".junie/agents"
    denied_key      = "disallowedTools"
    empty_tools     = "all"
    harmless_tool   = "AskUserQuestion"
    shortest_prompt = 1
  }
  mcp {
    file  = ".junie/mcp/mcp.json"
    local = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http  = { url = "URL", headers = "HEADERS" }
  }
  # Junie ignores the hooks in a project's own file.
  hooks {
    scope      = "user"
    user_file  = "~/.junie/config.json"
    dialect    = "decision"
    asks       = true
    entry      = { hooks = [{ type = "command", command = "COMMAND", timeout = 600 }] }
    events     = { prompt = "UserPromptSubmit", pre_tool = "PreToolUse", stop = "Stop", session_end = "SessionEnd" }
    no_context = ["prompt", "pre_tool"]
    tools      = { Bash = ["Bash", "powershell"] }
  }
  permissions { ignore_file = ".aiignore" }
}
