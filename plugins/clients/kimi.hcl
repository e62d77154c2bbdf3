adapter "kimi" {
  client     = "Kimi Code"
  short_name = "Kimi"
  proof      = "run: Kimi Code 2.11.1"
  usage      = "/skill:NAME"
  home       = { path = ".kimi-code", env = "KIMI_CODE_HOME" }

  shell {
    variables    = ["KIMI_CODE_SESSION_ID"]
    conversation = "KIMI_CODE_SESSION_ID"
  }
  instructions {
    reads      = ["AGENTS.md", ".kimi-code/AGENTS.md"]
    user_reads = ["~/.kimi-code/AGENTS.md", "~/.agents/AGENTS.md"]
  }
  skills {
    reads    = [".agents/skills", ".kimi-code/skills"]
    merges   = true
    supports = ["disable-model-invocation"]
    dollars  = "filled"
  }
  commands {
    dir       = ".kimi-code/skills"
    form      = "skill"
    merges    = true
    arguments = "$ARGUMENTS"
    escape    = ["$${KIMI_"]
    verbatim  = true
  }
  tools = {
    Read     = "Read", Write = "Write", Edit = "Edit", Glob = "Glob", Grep = "Grep", Bash = "Bash",
    WebFetch = "FetchURL", Task = "Agent", Skill = "Skill", TodoWrite = "TodoList",
  }
  server_tool = "mcp__%s__%s"
  agents {
    dir             = ".kimi-code/agents"
    denied_key      = "disallowedTools"
    empty_tools     = "none"
    shortest_prompt = 1
  }
  mcp {
    file     = ".kimi-code/mcp.json"
    misreads = [".mcp.json"]
    merges   = true
    local    = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http     = { url = "URL", headers = "HEADERS", bearerTokenEnvVar = "BEARER_VARIABLE" }
    sse      = { transport = "sse", url = "URL", headers = "HEADERS", bearerTokenEnvVar = "BEARER_VARIABLE" }
    off      = { url = "http://localhost/", enabled = false }
    note     = "a remote server's only secret is a bearer token"
  }
  hooks {
    scope      = "user"
    user_file  = "~/.kimi-code/config.toml"
    dialect    = "permission"
    entry      = { event = "EVENT", command = "COMMAND", timeout = 600 }
    no_context = ["pre_tool"]
    unheeded   = ["post_tool", "tool_failure", "subagent_start", "subagent_stop", "pre_compact"]
    main_agent = "main"
    fields = {
      tool_response = "tool_output", last_assistant_message = ["response_text", "response"], agent_type = "agent_name",
      error         = ["error.message", "error"],
    }
    note    = "no prompt event for a command, and no stop event under -p"
    caveats = { session_end = "Kimi sends none at the end of a headless run" }
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      session_end    = "SessionEnd",
    }
  }
}
