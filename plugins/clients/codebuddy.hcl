adapter "codebuddy" {
  client  = "CodeBuddy"
  proof   = "run: CodeBuddy Code 2.192.0"
  home    = { path = ".codebuddy", env = "CODEBUDDY_CONFIG_DIR" }
  markers = [".codebuddy", "CODEBUDDY.md"]

  shell {
    variables    = ["CODEBUDDY"]
    conversation = "CODEBUDDY_SESSION_ID"
  }
  instructions {
    scope       = "project"
    reads_first = ["CODEBUDDY.md", "AGENTS.md"]
    own         = "AGENTS.md"
    imports     = true
  }
  rules {
    dir       = ".codebuddy/rules"
    paths_key = "paths"
    on_paths  = { alwaysApply = false }
  }
  skills {
    reads      = [".codebuddy/skills"]
    user_reads = ["~/.codebuddy/skills", "~/.agents/skills"]
    merges     = true
    supports   = ["disable-model-invocation", "inline-shell"]
    fills      = ["$${NAME"]
    variables  = ["$${CLAUDE_SKILL_DIR}", "$${CODEBUDDY_SKILL_DIR}", "$${CLAUDE_SESSION_ID}", "$${CODEBUDDY_SESSION_ID}"]
    note       = "a manual-only skill is not listed, but loads if the model knows its name; a literal $${NAME} gets a space"
  }
  commands {
    dir             = ".codebuddy/commands"
    supports        = ["argument-hint", "disable-model-invocation"]
    offers_to_model = true
    arguments       = "$ARGUMENTS"
    argument        = "$%d"
    shell           = "!`%s`"
    # CodeBuddy would put the value of any variable into the prompt.
    escape   = ["$${", "{{args}}", "```!"]
    verbatim = true
  }
  tools = {
    Read     = "Read", Write = "Write", Edit = "Edit", Glob = "Glob", Grep = "Grep", Bash = "Bash",
    WebFetch = "WebFetch", WebSearch = "WebSearch", Task = "Agent", Skill = "Skill",
  }
  server_tool = "mcp__%s__%s"
  agents {
    dir             = ".codebuddy/agents"
    denied_key      = "disallowedTools"
    empty_tools     = "none"
    shortest_prompt = 1
    escape          = ["$${"]
    note            = "each also has SendMessage; of more than about 100, its model is shown only some"
  }
  mcp {
    file             = ".mcp.json"
    reads_first      = [".mcp.json", "mcp.json"]
    user_reads_first = ["~/.codebuddy/.mcp.json", "~/.codebuddy/mcp.json"]
    variable         = "$${%s}"
    note             = "each needs approval in CodeBuddy"
  }
  hooks {
    file             = ".codebuddy/settings.json"
    root_only        = true
    entry            = { hooks = [{ type = "command", command = "COMMAND", timeout = 600 }] }
    rewrite          = "updated_input"
    no_context       = ["pre_tool"]
    block_as_context = ["post_tool"]
    project_variable = "CODEBUDDY_PROJECT_DIR"
    caveats = {
      tool_failure = "CodeBuddy sends none for a command that exits with an error, or a file that is missing"
      session_end  = "CodeBuddy sends none at the end of a headless run"
    }
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      notification   = "Notification", session_end = "SessionEnd",
    }
  }
  # An allow rule would outrank the user's own ask rules.
  permissions {
    file  = ".codebuddy/settings.json"
    lists = { deny = "deny", ask = "ask" }
    forms = {
      Bash = "Bash(%s)", Read = "Read(%s)", Edit = "Edit(%s)", WebFetch = "WebFetch(domain:%s)", mcp = "mcp__%s__%s",
    }
    commands   = "colon"
    any_folder = "**/"
  }
}
