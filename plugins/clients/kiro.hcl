adapter "kiro" {
  client = "Kiro"
  proof  = "documentation only, partly second-hand: IDE 1 and CLI 3"
  home   = { path = ".kiro" }

  shell {
    variables    = ["KIRO_SESSION_ID"]
    conversation = "KIRO_SESSION_ID"
  }
  instructions {
    scope = "project"
    reads = ["AGENTS.md"]
  }
  rules {
    dir       = ".kiro/steering"
    paths_key = "fileMatchPattern"
    always    = { inclusion = "always" }
    on_paths  = { inclusion = "fileMatch" }
    escape    = ["#[[file:"]
    note      = "some versions of the CLI load every rule"
  }
  skills {
    reads  = [".kiro/skills"]
    merges = true
  }
  # Only the CLI fills in arguments, so they are put into words.
  commands {
    dir      = ".kiro/skills"
    form     = "skill"
    escape   = ["$ARGUMENTS", "$${"]
    verbatim = true
  }
  tools = {
    Read     = "read", Glob = "read", Grep = "read", Write = "write", Edit = "write", Bash = "shell",
    WebFetch = "web_fetch", WebSearch = "remote_web_search", Task = "subagent",
  }
  server_tool = "@%s/%s"
  agents {
    dir             = ".kiro/agents"
    all_servers     = "@mcp"
    shortest_prompt = 1
  }
  mcp {
    file        = ".kiro/settings/mcp.json"
    variable    = "$${%s}"
    variable_in = ["ENV", "HEADERS"]
    expands     = ["$${"]
    local       = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http        = { url = "URL", headers = "HEADERS" }
    note        = "each variable needs approval in Kiro; no variable in a URL"
  }
  hooks {
    file       = ".kiro/hooks/kit.json"
    requires   = { version = "v1" }
    entry      = { name = "EVENT", trigger = "EVENT", action = { type = "command", command = "COMMAND" }, timeout = 600 }
    dialect    = "exit_status"
    no_context = ["prompt", "pre_tool"]
    unheeded   = ["post_tool", "subagent_stop", "pre_compact"]
    events = {
      session_start = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse", post_tool = "PostToolUse",
      stop          = "Stop", subagent_stop = "SubagentStop", pre_compact = "PreCompact", session_end = "SessionEnd",
    }
    tools = {
      Bash = ["execute_bash", "execute_pwsh"], Read = ["read_file", "fs_read"], Write = "fs_write",
      Edit = ["fs_append", "str_replace", "delete_file"], Grep = "grep_search", Glob = ["file_search", "list_directory"],
    }
    note = "a headless run uses an older engine without them"
  }
  permissions { ignore_file = ".kiroignore" }
  import { hooks = [".kiro/hooks"] }
}
