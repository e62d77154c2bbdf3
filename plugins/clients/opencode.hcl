adapter "opencode" {
  proof      = "run: opencode 1.19.5"
  priority   = 7
  folder     = ".opencode"
  home       = { path = ".config/opencode", env = "XDG_CONFIG_HOME", env_dir = "opencode" }
  more_homes = [{ name = "claude-usual", path = ".claude" }]
  markers    = [".opencode", "opencode.json", "opencode.jsonc"]

  personal_files = {
    "opencode.json"            = ".opencode/opencode.json"
    "opencode.jsonc"           = ".opencode/opencode.json"
    ".opencode/plugins/kit.js" = ".opencode/plugins/kit-personal.js"
  }

  shell { variables = ["OPENCODE"] }
  instructions {
    reads_first      = ["AGENTS.md", "CLAUDE.md"]
    user_reads_first = ["~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md"]
    personal         = ".opencode/AGENTS.personal.md"
    list             = { file = "opencode.json", key = ["instructions"] }
    nested           = ["AGENTS.md", "CLAUDE.md"]
  }
  skills {
    reads      = [".agents/skills", ".claude/skills", ".opencode/skills"]
    user_reads = ["~/.agents/skills", "~/.claude/skills", "~/.config/opencode/skills"]
    supports   = ["inline-shell"]
    dollars    = "filled"
    nested     = true
    twice      = "picks one at random"
  }
  # A model without a provider loads, and then fails each call. One setting of the wrong type stops the whole project.
  commands {
    dir            = ".opencode/commands"
    hides_comments = true
    dialect        = "opencode"
    models         = ["*/"]
    settings       = { agent = "text", model = "text", variant = "text", subtask = "flag" }
  }
  tools = {
    Read            = "read", Write = "edit", Edit = "edit", Glob = ["glob", "list"], Grep = "grep", Bash = "bash",
    WebFetch        = "webfetch", WebSearch = "websearch", Task = "task", Skill = "skill", TodoWrite = "todowrite",
    AskUserQuestion = "question", LSP = "lsp",
  }
  server_tool = "%s_%s"
  agents {
    dir            = ".opencode/agents"
    hides_comments = true
    tools_key      = "permission"
    turns_key      = "steps"
    models         = ["*/"]
    # These run opencode's conversations. A file of the same name would make one a subagent.
    reserved = ["build", "plan", "title", "summary", "compaction"]
    settings = {
      model       = "text", variant = "text", mode = ["subagent", "primary", "all"], color = "color",
      temperature = "number", top_p = "number", steps = "count", hidden = "flag",
    }
    note = "a tool with a pattern, or from a server, asks before each use"
  }
  mcp {
    file             = "opencode.json"
    reads_first      = ["opencode.jsonc", "opencode.json"]
    user_reads_first = ["~/.config/opencode/opencode.jsonc", "~/.config/opencode/opencode.json"]
    key              = ["mcp"]
    # opencode adds this key to a file without it, which would then outlast kit's entries.
    requires = { "$schema" = "https://opencode.ai/config.json" }
    variable = "{env:%s}"
    expands  = ["{env:", "{file:"]
    local    = { type = "local", command = ["COMMAND", "ARGS"], environment = "ENV" }
    http     = { type = "remote", url = "URL", headers = "HEADERS" }
    sse      = { type = "remote", url = "URL", headers = "HEADERS" }
  }
  hooks {
    file    = ".opencode/plugins/kit.js"
    dialect = "decision"
    rewrite = "updated_input"
    tools   = { Write = "write", Edit = "multiedit" }
    note    = "a stop hook cannot prolong opencode run"
  }
  permissions {
    file     = "opencode.json"
    key      = ["permission"]
    dialect  = "patterns"
    requires = { "$schema" = "https://opencode.ai/config.json" }
    asks_in  = ".opencode/plugins/kit.js"
  }
  import {
    skills   = [".opencode/skill"]
    commands = [".opencode/command"]
    agents   = [".opencode/agent"]
    servers  = [".opencode/opencode.jsonc", ".opencode/opencode.json"]
    hooks    = [".opencode/plugin"]
  }
}
