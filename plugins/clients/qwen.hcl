adapter "qwen" {
  client     = "Qwen Code"
  short_name = "Qwen"
  proof      = "run: Qwen Code 0.24.4"
  home       = { path = ".qwen", env = "QWEN_HOME" }
  markers    = [".qwen", "QWEN.md"]

  shell {
    variables    = ["QWEN_CODE"]
    conversation = "QWEN_CODE_SESSION_ID"
  }
  instructions {
    reads   = ["QWEN.md", "AGENTS.md"]
    imports = true
  }
  rules {
    dir       = ".qwen/rules"
    paths_key = "paths"
  }
  skills {
    reads    = [".agents/skills", ".qwen/skills"]
    merges   = true
    supports = ["disable-model-invocation"]
  }
  commands {
    dir             = ".qwen/commands"
    supports        = ["argument-hint", "disable-model-invocation"]
    offers_to_model = true
    header          = { disable-model-invocation = true }
    arguments       = "{{args}}"
    file            = "@{%s}"
    shell           = "!{%s}"
    verbatim        = true
  }
  tools = {
    Read = "read_file", Write = "write_file", Edit = "edit", Glob = "glob", Grep = "grep_search",
    Bash = "run_shell_command", WebFetch = "web_fetch", Task = "agent", Skill = "skill",
  }
  server_tool = "mcp__%s__%s"
  # An empty list gives an agent every tool, and a name that Qwen does not know gives it none.
  agents {
    dir             = ".qwen/agents"
    empty_tools     = "all"
    harmless_tool   = "no_tools"
    shortest_prompt = 10
    # Qwen takes such text for a variable of its own, and fails to start the agent.
    escape = ["$${"]
  }
  # Qwen rewrites a file of settings that has no version, as soon as it starts.
  mcp {
    requires = { "$version" = 4 }
    file     = ".qwen/settings.json"
    misreads = [".mcp.json"]
    merges   = true
    variable = "$${%s}"
    local    = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http     = { httpUrl = "URL", headers = "HEADERS" }
    sse      = { url = "URL", headers = "HEADERS" }
  }
  hooks {
    requires          = { "$version" = 4 }
    file              = ".qwen/settings.json"
    root_only         = true
    entry             = { hooks = [{ type = "command", command = "COMMAND", timeout = 600 }] }
    no_context        = ["pre_tool"]
    block_as_context  = ["post_tool"]
    skip_empty_prompt = true
    tools             = { Bash = "monitor" }
    project_variable  = "QWEN_PROJECT_DIR"
    caveats           = { session_end = "Qwen sends none at the end of a headless run" }
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      notification   = "Notification", session_end = "SessionEnd",
    }
  }
  # A rule for a host would cover its subdomains too.
  permissions {
    requires    = { "$version" = 4 }
    file        = ".qwen/settings.json"
    forms       = { Bash = "Bash(%s)", Read = "Read(%s)", Edit = "Edit(%s)", mcp = "mcp__%s__%s" }
    project     = "/"
    any_folder  = "**/"
    ignore_file = ".qwenignore"
  }
}
