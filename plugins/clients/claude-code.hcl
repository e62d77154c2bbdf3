adapter "claude-code" {
  client   = "Claude Code"
  proof    = "run: Claude Code 2.1.358"
  priority = 2
  home     = { name = "claude", path = ".claude", env = "CLAUDE_CONFIG_DIR" }
  # .claude.json lies beside the folder, unless the variable moves both to one place.
  more_homes = [{ name = "claude-state", path = ".", env = "CLAUDE_CONFIG_DIR" }]
  markers    = [".claude", "CLAUDE.md"]

  personal_files = { ".claude/settings.json" = ".claude/settings.local.json" }

  shell {
    variables    = ["CLAUDECODE"]
    conversation = "CLAUDE_CODE_SESSION_ID"
  }
  # CLAUDE.local.md is left out: it is one person's, and the layout must be the same in every clone.
  instructions {
    scope               = "project"
    reads               = ["CLAUDE.md", ".claude/CLAUDE.md"]
    reads_first         = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"]
    own                 = ".claude/CLAUDE.md"
    imports             = true
    skips_imports       = [".mdc"]
    nested              = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"]
    nested_follows_root = true
  }
  rules {
    dir               = ".claude/rules"
    hides_comments    = true
    paths_key         = "paths"
    needs_description = true
    import            = "@%s"
    nested            = true
    can_hide          = true
  }
  skills {
    reads     = [".claude/skills"]
    supports  = ["disable-model-invocation", "allowed-tools", "inline-shell"]
    features  = ["agent", "context", "disallowed-tools", "effort", "hooks", "model", "paths", "user-invocable"]
    variables = ["$${CLAUDE_SKILL_DIR}", "$${CLAUDE_SESSION_ID}", "$${CLAUDE_PROJECT_DIR}"]
    dollars   = "filled_unless_escaped"
    twice     = "uses the one in your home"
  }
  commands {
    dir             = ".claude/commands"
    hides_comments  = true
    dialect         = "claude"
    supports        = ["argument-hint", "allowed-tools", "disable-model-invocation"]
    offers_to_model = true
    models          = ["claude-", "sonnet", "opus", "haiku"]
    reserved = [
      "agents", "auto-mode-setup", "autocompact", "batch", "claude-api", "clear", "code-review", "color", "compact",
      "config", "context", "dataviz", "debug", "deep-research", "doctor", "effort", "fast",
      "fewer-permission-prompts", "focus", "goal", "heapdump", "init", "insights", "list-agents", "loop", "mcp",
      "model", "output-style", "plugin-authoring", "recap", "reload-plugins", "reload-skills", "rename", "run",
      "run-skill-generator", "security-review", "simplify", "team-onboarding", "update-config", "usage", "verify",
      "workflow-authoring",
    ]
  }
  tools = {
    Read      = "Read", Write = "Write", Edit = "Edit", Glob = "Glob", Grep = "Grep", Bash = "Bash",
    WebFetch  = "WebFetch", WebSearch = "WebSearch", Task = ["Task", "Agent"], Skill = "Skill",
    TodoWrite = "TodoWrite", AskUserQuestion = "AskUserQuestion", NotebookEdit = "NotebookEdit", LSP = "LSP",
  }
  server_tool = "mcp__%s__%s"
  agents {
    dir            = ".claude/agents"
    hides_comments = true
    tools_as       = "text"
    denied_key     = "disallowedTools"
    empty_tools    = "none"
    turns_key      = "maxTurns"
    models         = ["claude-", "sonnet", "opus", "haiku"]
    note           = "a pattern such as Bash(git *) grants the whole tool, under the usual permissions"
  }
  mcp {
    file             = ".mcp.json"
    user_file        = "~/.claude.json"
    variable         = "$${%s}"
    variable_default = "$${%s:-%s}"
    note             = "each needs approval in Claude Code"
  }
  # The entry has no timeout, because GenCode reads this file too and would read the seconds as milliseconds.
  hooks {
    file             = ".claude/settings.json"
    asks             = true
    project_variable = "CLAUDE_PROJECT_DIR"
    root_only        = true
    local_file       = ".claude/settings.local.json"
    tools            = { Bash = ["Bash", "PowerShell", "Monitor"] }
    rewrite          = "updated_input"
    terminal         = true
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      notification   = "Notification", session_end = "SessionEnd",
    }
    # Without a time limit, Claude Code waits only a second and a half at the end of a session.
    event_entries = { session_end = { hooks = [{ type = "command", command = "COMMAND", timeout = 60 }] } }
  }
  permissions {
    file = ".claude/settings.json"
    forms = {
      Bash     = ["Bash(%s)", "PowerShell(%s)"], PowerShell = "PowerShell(%s)", Read = "Read(%s)", Edit = "Edit(%s)",
      WebFetch = "WebFetch(domain:%s)", Task = "Agent(%s)", Skill = "Skill(%s)", mcp = "mcp__%s__%s",
    }
    project     = "/"
    other_tools = true
  }
  import { agent_keys = ["color", "effort", "skills", "memory", "background", "isolation"] }
  plugin {
    manifest      = ".claude-plugin/plugin.json"
    marketplace   = ".claude-plugin/marketplace.json"
    root_variable = "CLAUDE_PLUGIN_ROOT"
    data_variable = "CLAUDE_PLUGIN_DATA"
    option_prefix = "CLAUDE_PLUGIN_OPTION_"
    server_tool   = "mcp__plugin_%s_%s__%s"
    ignores       = ["rule"]
    components    = [".lsp.json", "bin", "monitors", "output-styles", "settings.json", "themes", "workflows"]
  }
}
