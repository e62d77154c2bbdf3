adapter "gemini" {
  client     = "Gemini CLI"
  short_name = "Gemini"
  proof      = "run: Gemini CLI 0.72.0"
  priority   = 3
  home       = { path = ".gemini", env = "GEMINI_CLI_HOME", env_dir = ".gemini" }
  markers    = [".gemini", "GEMINI.md"]

  shell { variables = ["GEMINI_CLI"] }
  instructions {
    reads       = ["GEMINI.md"]
    if_named    = ["AGENTS.md", "CLAUDE.md"]
    imports     = true
    list        = { file = ".gemini/settings.json", key = ["context", "fileName"] }
    nested      = ["GEMINI.md"]
    lists_names = true
    personal    = "GEMINI.local.md"
  }
  skills {
    reads               = [".agents/skills", ".gemini/skills"]
    shared_unless_moved = true
    twice               = "warns of it at each start"
  }
  commands {
    dir            = ".gemini/commands"
    hides_comments = true
    form           = "toml"
    dialect        = "gemini"
    settings       = {}
  }
  tools = {
    Read = "read_file", Write = "write_file", Edit = "replace", Glob = ["glob", "list_directory"],
    Grep = "grep_search", Bash = "run_shell_command", WebFetch = "web_fetch", WebSearch = "google_web_search",
    Task = "invoke_agent", Skill = "activate_skill", TodoWrite = "write_todos", AskUserQuestion = "ask_user",
  }
  server_tool = "mcp_%s_%s"
  agents {
    dir             = ".gemini/agents"
    hides_comments  = true
    empty_tools     = "none"
    all_servers     = "mcp_*"
    turns_key       = "max_turns"
    shortest_prompt = 1
    models          = ["gemini-"]
    reserved        = ["cli_help", "codebase_investigator", "generalist"]
    settings = {
      model        = "text", display_name = "text", tools = "list", temperature = "number", max_turns = "count",
      timeout_mins = "count",
    }
    note = "each needs acceptance in Gemini"
  }
  mcp {
    file             = ".gemini/settings.json"
    variable         = "$${%s}"
    variable_default = "$${%s:-%s}"
    tools_key        = "includeTools"
    denied_key       = "excludeTools"
    # Gemini complains of an unknown key at each start.
    settings = {
      timeout              = "number", description = "text", oauth = "object", authProviderType = "text", targetAudience = "text",
      targetServiceAccount = "text",
    }
    refused = ["NODE_OPTIONS", "NODE_PATH", "PYTHONPATH", "CLASSPATH", "LD_PRELOAD", "LD_LIBRARY_PATH"]
  }
  hooks {
    file      = ".gemini/settings.json"
    dialect   = "decision"
    root_only = true
    entry     = { hooks = [{ type = "command", command = "COMMAND", timeout = 600000 }] }
    events = {
      session_start = "SessionStart", prompt = "BeforeAgent", pre_tool = "BeforeTool", post_tool = "AfterTool",
      stop          = "AfterAgent", pre_compact = "PreCompress", notification = "Notification",
      session_end   = "SessionEnd",
    }
    no_context  = ["pre_tool"]
    fields      = { last_assistant_message = "prompt_response" }
    variables   = ["GEMINI_CLI", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID"]
    rewrite     = "tool_input"
    unheeded    = ["pre_compact"]
    tool_fields = { subagent_type = "agent_name" }
    caveats     = { pre_compact = "Gemini runs it before each request, in case it compacts, and does not heed it" }
  }
  # A hook's "ask" would outrank the user's own deny rules, so the policy asks.
  permissions {
    file        = ".gemini/policies/kit.toml"
    dialect     = "policy"
    ignore_file = ".geminiignore"
    asks_in     = ".gemini/policies/kit.toml"
    own_allows  = ["~/.gemini/policies/*.toml", "~/.gemini/settings.json", ".gemini/settings.json"]
  }
  import {
    tools             = { Read = "read_many_files", Grep = "search_file_content" }
    agent_keys        = ["temperature", "timeout_mins"]
    project_variables = ["workspacePath", "GEMINI_PROJECT_DIR"]
  }
  plugin {
    manifest      = "gemini-extension.json"
    root_variable = "extensionPath"
    ignores       = ["rule"]
    components    = ["policies"]
    extensions    = "~/.gemini/extensions"
  }
}
