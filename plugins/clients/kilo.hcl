adapter "kilo" {
  client     = "Kilo Code"
  short_name = "Kilo"
  proof      = "run: Kilo CLI 7.7.7"
  folder     = ".kilo"
  home       = { path = ".config/kilo", env = "KILO_CONFIG_DIR" }
  more_homes = [{ name = "claude-usual", path = ".claude" }]
  markers    = [".kilo", ".kilocode", "kilo.json", "kilo.jsonc"]

  # Kilo is built on opencode, and sets that one's variable too.
  shell { variables = ["KILO", "OPENCODE"] }
  instructions {
    reads_first      = ["AGENTS.md", "CLAUDE.md"]
    user_reads_first = ["~/.config/kilo/AGENTS.md", "~/.claude/CLAUDE.md"]
    also_lists       = "opencode.json"
    # Kilo drops a project's file that has such text, and fills it in elsewhere.
    escape = ["{env:", "{file:"]
    nested = ["AGENTS.md", "CLAUDE.md"]
  }
  rules {
    scope  = "project"
    dir    = ".kilo/rules"
    form   = "plain"
    escape = ["{env:", "{file:"]
  }
  skills {
    reads      = [".agents/skills", ".claude/skills", ".kilo/skills"]
    user_reads = ["~/.agents/skills", "~/.claude/skills", "~/.config/kilo/skills"]
    merges     = true
    dollars    = "filled"
    fills      = ["{env:", "{file:"]
  }
  commands {
    dir      = ".kilo/commands"
    dialect  = "opencode"
    escape   = ["{env:", "{file:"]
    models   = ["*/"]
    settings = { agent = "text", model = "text", variant = "text", subtask = "flag" }
  }
  tools = {
    Read  = "read", Write = "edit", Edit = "edit", Glob = ["glob", "list"], Grep = "grep",
    Bash  = ["bash", "background_process"], WebFetch = "webfetch", WebSearch = "websearch", Task = "task",
    Skill = "skill", TodoWrite = "todowrite", AskUserQuestion = "question", LSP = "lsp",
  }
  server_tool = "%s_%s"
  agents {
    dir       = ".kilo/agents"
    tools_key = "permission"
    turns_key = "steps"
    escape    = ["{env:", "{file:"]
    models    = ["*/"]
    reserved  = ["ask", "build", "code", "debug", "orchestrator", "plan", "title", "summary", "compaction"]
    settings  = { model = "text", color = "color", temperature = "number", steps = "count", hidden = "flag" }
    note      = "a tool with a pattern, or from a server, asks before each use"
  }
  # A reference in a project's file makes Kilo ignore all of that file.
  mcp {
    file             = ".kilo/kilo.json"
    requires         = { "$schema" = "https://app.kilo.ai/config.json" }
    reads_first      = [".kilo/kilo.jsonc", ".kilo/kilo.json"]
    user_reads_first = ["~/.config/kilo/kilo.jsonc", "~/.config/kilo/kilo.json"]
    misreads         = ["opencode.json", "opencode.jsonc"]
    key              = ["mcp"]
    user_variable    = "{env:%s}"
    expands          = ["{env:", "{file:"]
    local            = { type = "local", command = ["COMMAND", "ARGS"], environment = "ENV" }
    http             = { type = "remote", url = "URL", headers = "HEADERS" }
    sse              = { type = "remote", url = "URL", headers = "HEADERS" }
    note             = "with --global it may have one"
  }
  hooks {
    file    = ".kilo/plugins/kit.js"
    dialect = "decision"
    rewrite = "updated_input"
    tools   = { Write = "write", Edit = "multiedit" }
    note    = "a stop hook cannot prolong kilo run"
  }
  permissions {
    file        = ".kilo/kilo.json"
    requires    = { "$schema" = "https://app.kilo.ai/config.json" }
    key         = ["permission"]
    dialect     = "patterns"
    ignore_file = ".kilocodeignore"
    asks_in     = ".kilo/plugins/kit.js"
  }
  import {
    skills  = [".kilocode/skills"]
    rules   = [".kilocode/rules"]
    servers = ["kilo.jsonc", "kilo.json"]
  }
}
