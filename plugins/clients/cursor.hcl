adapter "cursor" {
  client   = "Cursor"
  proof    = "documentation only, and the loaders in @cursor/sdk 1.5.3"
  priority = 5
  home     = { path = ".cursor" }
  markers  = [".cursor", ".cursorrules"]

  shell { variables = ["CURSOR_AGENT"] }
  instructions {
    scope  = "project"
    reads  = ["AGENTS.md", "CLAUDE.md", ".cursorrules"]
    nested = ["AGENTS.md"]
  }
  # Cursor would keep quotes as part of a value.
  rules {
    dir       = ".cursor/rules"
    suffix    = ".mdc"
    form      = "lines"
    paths_key = "globs"
    always    = { alwaysApply = true }
    on_paths  = { alwaysApply = false }
    note      = "in user scope, only for projects under the home folder"
  }
  skills {
    reads      = [".agents/skills", ".claude/skills", ".codex/skills", ".cursor/skills"]
    user_reads = ["~/.agents/skills", "~/.claude/skills", "~/.codex/skills", "~/.cursor/skills"]
    supports   = ["disable-model-invocation"]
    nested     = true
  }
  commands {
    dir      = ".cursor/skills"
    form     = "skill"
    verbatim = true
  }
  agents {
    dir             = ".cursor/agents"
    form            = "lines"
    shortest_prompt = 1
    read_only       = { readonly = true }
    models          = ["gpt-", "composer-"]
    note            = "read-only is enforced"
  }
  mcp {
    file     = ".cursor/mcp.json"
    variable = "$${env:%s}"
    expands  = ["$${"]
    http     = { url = "URL", headers = "HEADERS" }
    sse      = { url = "URL", headers = "HEADERS" }
  }
  hooks {
    file     = ".cursor/hooks.json"
    requires = { version = 1 }
    entry    = { command = "COMMAND", timeout = 600 }
    events = {
      session_start  = "sessionStart", prompt = "beforeSubmitPrompt", pre_tool = "preToolUse",
      post_tool      = "postToolUse", stop = "stop", tool_failure = "postToolUseFailure",
      subagent_start = "subagentStart", subagent_stop = "subagentStop", pre_compact = "preCompact",
      session_end    = "sessionEnd",
    }
    # Cursor merges a changed input as this form does, under a key of its own.
    rewrite       = "tool_input"
    appends_input = true
    unheeded      = ["pre_compact"]
    tools = {
      Bash = "Shell", Read = "Read", Write = "Write", Edit = "Delete", Grep = "Grep", Glob = "List", WebFetch = "Fetch",
    }
    fields = {
      session_id = "conversation_id", tool_response = "tool_output", error = "error_message",
      agent_id   = "subagent_id", agent_type = "subagent_type", last_assistant_message = "summary",
    }
    variables  = ["CURSOR_PLUGIN_ROOT", "CURSOR_PROJECT_DIR", "CURSOR_VERSION"]
    also_runs  = ".claude/settings.json"
    sign_field = "conversation_id"
  }
  permissions {
    scope       = "project"
    file        = ".cursor/cli.json"
    replaces    = true
    lists       = { deny = "deny", allow = "allow" }
    forms       = { Bash = "Shell(%s)", Read = "Read(%s)", Edit = "Write(%s)", WebFetch = "WebFetch(%s)", mcp = "Mcp(%s:%s)" }
    commands    = "prefix"
    any_folder  = "**/"
    ignore_file = ".cursorignore"
  }
  import {
    commands   = [".cursor/commands"]
    rules      = [".cursorrules"]
    agent_keys = []
  }
  plugin {
    manifest      = ".cursor-plugin/plugin.json"
    marketplace   = ".cursor-plugin/marketplace.json"
    root_variable = "CURSOR_PLUGIN_ROOT"
    components    = ["automations"]
  }
}
