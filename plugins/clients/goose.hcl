adapter "goose" {
  client  = "Goose"
  proof   = "run: Goose 1.34.0"
  usage   = "ask for NAME"
  folder  = ".goose"
  home    = { path = ".config/goose", env = "XDG_CONFIG_HOME", env_dir = "goose" }
  markers = [".goose", ".goosehints"]

  # There is no shell block, since Goose sets no variable in the shell of its agent.
  instructions {
    reads   = ["AGENTS.md", ".goosehints"]
    imports = true
    nested  = ["AGENTS.md", ".goosehints"]
  }
  skills {
    reads      = [".agents/skills", ".claude/skills", ".goose/skills"]
    user_reads = ["~/.agents/skills", "~/.claude/skills", "~/.config/goose/skills"]
    merges     = true

    ends_at_dashes = true
  }
  agents {
    dir             = ".goose/agents"
    shortest_prompt = 1
  }
  # A variable is filled in only if env_keys names it.
  mcp {
    scope       = "user"
    user_file   = "~/.config/goose/config.yaml"
    key         = ["extensions"]
    variable    = "$${%s}"
    variable_in = ["URL", "HEADERS"]
    # Goose writes all these keys when it saves its settings.
    keeps_empty = true
    local = {
      enabled  = true, type = "stdio", name = "NAME", description = "", cmd = "COMMAND", args = ["ARGS"], envs = "ENV",
      env_keys = [], timeout = "NULL", bundled = "NULL", available_tools = [],
    }
    http = {
      enabled         = true, type = "streamable_http", name = "NAME", description = "", uri = "URL", envs = {},
      env_keys        = ["VARIABLES"], headers = "HEADERS", timeout = "NULL", socket = "NULL", bundled = "NULL",
      available_tools = [],
    }
  }
  hooks {
    file = ".agents/plugins/kit-goose/hooks/hooks.json"
    # Goose's prompt event is left out: it reports what the model tells a subagent as if the person had typed it.
    events = {
      session_start = "SessionStart", pre_tool = "PreToolUse", post_tool = "PostToolUse", session_end = "SessionEnd",
    }
    unheeded    = ["session_start", "pre_tool", "post_tool"]
    tools       = { Bash = "shell", Write = "write", Edit = "edit", Task = "delegate", Skill = "load_skill" }
    server_tool = "%s__%s"
    fields      = { cwd = "working_dir" }
    tool_fields = { old_string = "before", new_string = "after" }
    note        = "so no guard holds"
  }
}
