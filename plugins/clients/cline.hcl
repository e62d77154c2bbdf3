adapter "cline" {
  client  = "Cline"
  proof   = "run: Cline CLI 3.0.76"
  home    = { path = ".cline", env = "CLINE_DIR" }
  markers = [".cline", ".clinerules"]

  shell { variables = ["CLINE_CONNECTOR_CLI_LAUNCH"] }
  instructions {
    reads      = ["AGENTS.md"]
    user_reads = ["~/.agents/AGENTS.md"]
  }
  rules {
    dir  = ".cline/rules"
    form = "plain"
  }
  skills {
    reads  = [".agents/skills", ".claude/skills", ".cline/skills"]
    merges = true
    note   = "the model sees only their names"
  }
  commands {
    dir      = ".cline/workflows"
    verbatim = true
  }
  tools = {
    Read     = "read_files", Write = "editor", Edit = "editor", Grep = "search_codebase", Bash = "run_commands",
    WebFetch = "fetch_web_content", Task = "spawn_agent", Skill = "skills",
  }
  agents {
    dir             = ".cline/agents"
    suffix          = ".yaml"
    empty_tools     = "none"
    turns_key       = "maxIterations"
    shortest_prompt = 1
    note            = "no MCP tools; each can also load skills"
  }
  mcp {
    scope     = "user"
    user_file = "~/.cline/data/settings/cline_mcp_settings.json"
    local     = { command = "COMMAND", args = "ARGS", env = "ENV" }
    http      = { type = "streamableHttp", url = "URL", headers = "HEADERS" }
    sse       = { type = "sse", url = "URL", headers = "HEADERS" }
  }
  hooks {
    file        = ".cline/plugins/kit.js"
    dialect     = "decision"
    unheeded    = ["stop"]
    server_tool = "%s__%s"
    tool_fields = { old_string = "old_text", new_string = "new_text" }
    note        = "a prompt cannot be refused; a guard that takes over 2.5 s refuses the call"
  }
  import {
    skills   = [".clinerules/skills"]
    commands = [".clinerules/workflows"]
    rules    = [".clinerules"]
  }
}
