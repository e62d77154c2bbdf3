adapter "copilot" {
  client     = "GitHub Copilot"
  short_name = "Copilot"
  proof      = "run: Copilot CLI 1.0.102; documentation only: VS Code and the cloud agent"
  priority   = 4
  folder     = ".github"
  home       = { path = ".copilot", env = "COPILOT_HOME" }
  markers = [
    ".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/prompts", ".github/skills",
  ]

  personal_files = { ".github/hooks/kit.json" = ".github/hooks/kit-personal.json" }

  shell {
    variables    = ["COPILOT_CLI"]
    conversation = "COPILOT_AGENT_SESSION_ID"
  }
  # The cloud agent reads neither GEMINI.md nor Claude Code's rules.
  instructions {
    scope        = "project"
    reads        = ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"]
    also_sees    = ["GEMINI.md"]
    sees_imports = true
    nested       = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
  }
  rules {
    dir       = ".github/instructions"
    suffix    = ".instructions.md"
    also_sees = [".claude/rules"]
    paths_key = "applyTo"
    paths_as  = "text"
    always    = { applyTo = "**" }
  }
  skills {
    reads               = [".agents/skills", ".claude/skills", ".github/skills"]
    merges              = true
    shared_unless_moved = true
    supports            = ["disable-model-invocation", "allowed-tools"]
    features            = ["user-invocable"]
    dollars             = "filled_unless_escaped"
  }
  commands {
    dir     = ".github/skills"
    form    = "skill"
    dialect = "copilot"
    merges  = true
  }
  tools = {
    Read     = "read", Write = "edit", Edit = "edit", Glob = "search", Grep = "search", Bash = "execute",
    WebFetch = "web", WebSearch = "web", Task = "agent", TodoWrite = "todo", Skill = "skill",
  }
  server_tool = "%s/%s"
  agents {
    dir            = ".github/agents"
    hides_comments = true
    suffix         = ".agent.md"
    empty_tools    = "none"
    models         = ["gpt-"]
    # Without this, always-on rules do not reach a subagent.
    header = { include-custom-instructions = true }

    manual_keys = { disable-model-invocation = true, infer = false }
  }
  mcp {
    file             = ".mcp.json"
    reads_first      = [".mcp.json", ".github/mcp.json"]
    user_file        = "~/.copilot/mcp-config.json"
    variable         = "$${%s}"
    variable_default = "$${%s:-%s}"
    tools_key        = "tools"
    note             = "the cloud agent takes servers only from the repository's settings"
  }
  # With Claude Code's names for the events, the CLI and VS Code send the same input.
  hooks {
    file = ".github/hooks/kit.json"
    asks = true
    # These are the names that the CLI does not translate itself, and those of VS Code.
    tools = {
      Bash         = ["Bash", "bash", "powershell", "run_in_terminal"], Read = ["Read", "view", "read_file"],
      Write        = ["Write", "create", "create_file"], Glob = "file_search", Grep = "grep_search",
      Edit         = ["Edit", "edit", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"],
      WebFetch     = ["web_fetch", "fetch_webpage"], Task = ["task", "Agent", "runSubagent"],
      NotebookEdit = "edit_notebook_file",
    }
    server_tool = "%s-%s"
    fields      = { tool_response = "tool_result" }
    variables   = ["COPILOT_CLI", "COPILOT_PLUGIN_ROOT", "COPILOT_PLUGIN_DATA", "COPILOT_PROJECT_DIR"]
    also_runs   = ".claude/settings.json"
    sign_field  = "timestamp"
    note        = "the cloud agent needs kit and kit trust in its setup steps"
    rewrite     = "updated_input"
    unheeded    = ["pre_compact"]
    tool_fields = { subagent_type = "agent_type" }
    caveats     = { tool_failure = "to Copilot, a shell command that exits with an error has not failed" }
    events = {
      session_start  = "SessionStart", prompt = "UserPromptSubmit", pre_tool = "PreToolUse",
      post_tool      = "PostToolUse", stop = "Stop", tool_failure = "PostToolUseFailure",
      subagent_start = "SubagentStart", subagent_stop = "SubagentStop", pre_compact = "PreCompact",
      notification   = "Notification", session_end = "SessionEnd",
    }
  }
  import {
    commands   = [".github/prompts/*.prompt.md"]
    agents     = [".github/chatmodes/*.chatmode.md"]
    rules      = [".github/copilot-instructions.md"]
    hooks      = [".github/hooks"]
    agent_keys = ["tools", "model", "target", "handoffs", "argument-hint", "user-invocable", "disable-model-invocation"]
    tools = {
      Read     = ["view", "readFile", "codebase"], Grep = ["grep", "textSearch", "codebase"], Edit = "editFiles",
      Glob     = ["fileSearch", "file_search", "listDirectory", "list_dir", "codebase"], TodoWrite = "todos",
      Write    = ["write", "create", "createFile", "create_file", "editFiles"], WebSearch = ["websearch", "web_search"],
      Bash     = ["shell", "bash", "runCommands", "runInTerminal", "run_in_terminal", "terminalCommand"],
      WebFetch = "fetch", Task = ["task", "runSubagent", "custom-agent"],
    }
  }
  plugin {
    manifest      = ".github/plugin/plugin.json"
    marketplace   = ".github/plugin/marketplace.json"
    root_variable = "COPILOT_PLUGIN_ROOT"
    data_variable = "COPILOT_PLUGIN_DATA"
    namespace     = "com.github.copilot"
    ignores       = ["rule"]
    components    = [".github/lsp.json", "lsp.json"]

    servers_start_in_root = true
  }
}
