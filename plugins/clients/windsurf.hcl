# kit writes for the Devin Local agent. The older Cascade agent reads the skills and rules too.
adapter "windsurf" {
  client     = "Windsurf (Devin Desktop)"
  short_name = "Windsurf"
  proof      = "documentation only, partly second-hand"
  priority   = 6
  folder     = ".devin"
  home       = { name = "devin", path = ".config/devin", env = "APPDATA", env_dir = "devin" }
  markers    = [".windsurf", ".devin", ".windsurfrules"]

  shell { variables = ["DEVIN_PROJECT_DIR"] }
  instructions {
    reads  = ["AGENTS.md", "CLAUDE.md", ".windsurfrules"]
    nested = ["AGENTS.md"]
  }
  rules {
    scope     = "project"
    dir       = ".windsurf/rules"
    reads     = [".cursor/rules"]
    form      = "lines"
    paths_key = "globs"
    always    = { trigger = "always_on" }
    on_paths  = { trigger = "glob" }
    settings  = {}
    note      = "one file for each glob; Cascade reads 12,000 characters of each"
  }
  skills {
    reads      = [".agents/skills", ".claude/skills", ".windsurf/skills"]
    user_reads = ["~/.agents/skills", "~/.config/devin/skills"]
    supports   = ["allowed-tools"]
  }
  commands {
    dir        = ".windsurf/skills"
    reads      = [".claude/commands"]
    translates = true
    form       = "skill"
    header     = { triggers = ["user"] }
    supports   = ["disable-model-invocation"]
    verbatim   = true
  }
  tools = { Read = "read", Write = "write", Edit = "edit", Glob = "glob", Grep = "grep", Bash = "exec" }
  agents {
    dir         = ".devin/agents"
    tools_key   = "allowed-tools"
    empty_tools = "none"
    note        = "not in Cascade; no web or MCP tools in a list"
  }
  mcp {
    file       = ".devin/mcp_config.json"
    reads      = [".mcp.json", ".cursor/mcp.json", "opencode.json"]
    user_reads = ["~/.claude.json"]
    translates = true
    variable   = "$${env:%s}"
    expands    = ["$${"]
    local      = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http       = { url = "URL", headers = "HEADERS", transport = "http" }
    sse        = { url = "URL", headers = "HEADERS", transport = "sse" }
    note       = "not in Cascade"
  }
  hooks {
    file          = ".devin/hooks.v1.json"
    key           = []
    user_file     = "~/.config/devin/config.json"
    user_key      = ["hooks"]
    dialect       = "decision"
    entry         = { hooks = [{ type = "command", command = "COMMAND", timeout = 600 }] }
    tools         = { WebFetch = "webfetch" }
    variables     = ["DEVIN_PROJECT_DIR"]
    also_runs     = ".claude/settings.json"
    sign_variable = "DEVIN_PROJECT_DIR"
    note          = "not in Cascade"
    events = {
      session_start = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool     = "PostToolUse", stop = "Stop", session_end = "SessionEnd",
    }
  }
  # A project's rules outrank the user's, so kit writes only those that deny.
  permissions {
    file      = ".devin/config.json"
    user_file = "~/.config/devin/config.json"
    lists     = { deny = "deny" }
    forms = {
      Bash = "Exec(%s)", Read = "Read(%s)", Edit = "Write(%s)", WebFetch = "Fetch(domain:%s)", mcp = "mcp__%s__%s",
    }
    commands    = "prefix"
    any_folder  = "**/"
    ignore_file = ".devinignore"
  }
  import {
    commands = [".windsurf/workflows"]
    rules    = [".windsurfrules", ".devin/rules"]
    hooks    = [".windsurf/hooks.json"]
  }
}
