adapter "codex-local" {
  client   = "Codex"
  proof    = "run: Codex CLI 0.177.4"
  usage    = "$NAME"
  priority = 1
  home     = { name = "codex", path = ".codex", env = "CODEX_HOME" }

  personal_files = { ".codex/rules/kit.rules" = ".codex/rules/kit-personal.rules" }

  shell {
    variables    = ["CODEX_THREAD_ID", "CODEX_SANDBOX"]
    conversation = "CODEX_THREAD_ID"
  }
  instructions {
    reads_first      = ["AGENTS.override.md", "AGENTS.md"]
    user_reads_first = ["~/.codex/AGENTS.override.md", "~/.codex/AGENTS.md"]
    own              = "AGENTS.md"
    if_named         = ["CLAUDE.md", "GEMINI.md", "CODEX.md"]
    personal         = "AGENTS.override.md"
    fallback_list    = { file = ".codex/config.toml", key = ["project_doc_fallback_filenames"] }
    budget           = 32768
    note             = "so do the longest rules past 32 KiB"
    nested           = ["AGENTS.override.md", "AGENTS.md"]
  }
  skills {
    reads           = [".agents/skills", ".codex/skills"]
    supports        = ["disable-model-invocation"]
    nested          = true
    openai_metadata = true
    twice           = "then attaches neither when you type the name"
  }
  commands {
    dir      = ".codex/skills"
    form     = "skill"
    verbatim = true
  }
  agents {
    dir             = ".codex/agents"
    hides_comments  = true
    form            = "toml"
    prompt_key      = "developer_instructions"
    shortest_prompt = 1
    read_only       = { sandbox_mode = "read-only" }
    models          = ["gpt-", "codex-", "o3", "o4"]
    # Codex drops an agent over an unknown key.
    settings = { model = "text", model_reasoning_effort = "text", sandbox_mode = "text", nickname_candidates = "list" }
  }
  mcp {
    file       = ".codex/config.toml"
    key        = ["mcp_servers"]
    local      = { command = "COMMAND", args = "ARGS", env = "ENV", env_vars = "VARIABLES" }
    http       = { url = "URL", bearer_token_env_var = "BEARER_VARIABLE", http_headers = "HEADERS" }
    tools_key  = "enabled_tools"
    denied_key = "disabled_tools"
    # Codex does not start if a key has a value of another type.
    settings = {
      startup_timeout_sec = "number", startup_timeout_ms = "count", tool_timeout_sec = "number", required = "flag",
      oauth_resource      = "text", oauth = "object", scopes = "list", supports_parallel_tool_calls = "flag",
    }
    note = "no variable in a URL; a header is a whole variable or a bearer token"
  }
  # Codex lets a call through on "ask".
  hooks {
    file        = ".codex/hooks.json"
    tools       = { Bash = "Bash", Task = "spawn_agent", WebSearch = "web_search" }
    variables   = ["PLUGIN_ROOT", "PLUGIN_DATA"]
    note        = "each needs approval in Codex"
    rewrite     = "with_allow"
    unheeded    = ["pre_compact"]
    tool_fields = { subagent_type = "agent_type" }
    events = {
      session_start = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool     = "PostToolUse", stop = "Stop", subagent_start = "SubagentStart",
      subagent_stop = "SubagentStop", pre_compact = "PreCompact", session_end = "SessionEnd",
    }
    # These two carry the text of rules. Without the setting, Codex cuts out the middle of all past 2,500 tokens.
    event_entries = {
      session_start = { hooks = [{ type = "command", command = "COMMAND", additionalContextLimit = 0 }] }
      post_tool     = { hooks = [{ type = "command", command = "COMMAND", additionalContextLimit = 0 }] }
    }
  }
  # An allow rule would let its command out of the sandbox, so kit writes none.
  permissions {
    file    = ".codex/rules/kit.rules"
    dialect = "prefix_rule"
    asks_in = ".codex/rules/kit.rules"
    gap     = "the pages that its web search opens"
  }
  plugin {
    manifest      = ".codex-plugin/plugin.json"
    marketplace   = ".agents/plugins/marketplace.json"
    root_variable = "PLUGIN_ROOT"
    data_variable = "PLUGIN_DATA"
    namespace     = "com.openai"
    ignores       = ["command", "agent", "rule"]
    components    = [".app.json"]
  }
}
