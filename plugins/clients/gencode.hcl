# This is the program that npm has as gencode-ai. Its makers have since rewritten it as San.
adapter "gencode" {
  client   = "GenCode"
  proof    = "documentation and source only: gencode-ai 0.5.0. For its successor, use `san`"
  priority = 8
  home     = { name = "gen", path = ".gen" }
  markers  = [".gen", "GEN.md"]

  instructions {
    scope       = "project"
    reads_first = [".gen/GEN.md", "GEN.md", "CLAUDE.md"]
  }
  # GenCode parses "paths", but never switches such a rule on.
  rules {
    dir               = ".gen/rules"
    reads             = [".claude/rules"]
    user_reads        = ["~/.claude/rules"]
    needs_description = true
    settings          = {}
  }
  skills {
    reads      = [".gen/skills", ".claude/skills"]
    user_reads = ["~/.gen/skills", "~/.claude/skills"]
    merges     = true
    supports   = ["allowed-tools"]
  }
  # GenCode keeps a command's model and allowed-tools after the command has ended.
  commands {
    dir       = ".gen/commands"
    supports  = ["argument-hint"]
    arguments = "$ARGUMENTS"
    argument  = "$%d"
    file      = "@%s"
    verbatim  = true
    merges    = true
    note      = "a literal $5 or @word gets a space"
  }
  tools = {
    Read      = "Read", Write = "Write", Edit = "Edit", Glob = "Glob", Grep = "Grep", Bash = "Bash", WebFetch = "WebFetch",
    WebSearch = "WebSearch", Task = "Task", TodoWrite = "TodoWrite", AskUserQuestion = "AskUserQuestion",
  }
  # GenCode reads a Markdown agent's header line by line.
  agents {
    dir             = ".gen/agents"
    form            = "json"
    prompt_key      = "systemPrompt"
    tools_key       = "allowedTools"
    harmless_tool   = "TodoWrite"
    turns_key       = "maxTurns"
    shortest_prompt = 1
    settings        = {}
    note            = "runs on the caller's model"
  }
  mcp {
    file     = ".gen/.mcp.json"
    variable = "$${%s}"
    expands  = ["$${"]
    note     = "a project's load only when started in a subfolder"
  }
  hooks {
    file          = ".gen/settings.json"
    dialect       = "exit_status"
    entry         = { hooks = [{ type = "command", command = "COMMAND", timeout = 600000 }] }
    events        = { session_start = "SessionStart", pre_tool = "PreToolUse", post_tool = "PostToolUse", stop = "Stop" }
    unheeded      = ["session_start", "post_tool", "stop"]
    also_runs     = ".claude/settings.json"
    sign_variable = "HOOK_EVENT_NAME"
  }
  # An agent's type and defaultModel have no effect.
  import { agent_keys = [] }
}
