adapter "droid" {
  client     = "Factory Droid"
  short_name = "Droid"
  proof      = "run: Droid 0.215.0; its subagents are listed there, but were not started"
  home       = { path = ".factory", env = "FACTORY_HOME_OVERRIDE", env_dir = ".factory" }

  shell { variables = ["FACTORY_EXEC_TARGET_AUTONOMY"] }
  instructions {
    reads      = ["AGENTS.md", "CLAUDE.md", ".factory/AGENTS.md"]
    user_reads = ["~/.factory/AGENTS.md", "~/.agents/AGENTS.md"]
    nested     = ["AGENTS.md"]
  }
  skills {
    reads    = [".agents/skills", ".factory/skills"]
    merges   = true
    supports = ["disable-model-invocation"]
    note     = "a manual-only skill is not listed, but loads if the model knows its name"

    shared_unless_moved = true
  }
  commands {
    dir             = ".factory/commands"
    supports        = ["argument-hint"]
    arguments       = "$ARGUMENTS"
    drops_arguments = true
    verbatim        = true
  }
  tools = {
    Read     = "Read", Write = "Create", Edit = "Edit", Glob = ["Glob", "LS"], Grep = "Grep", Bash = "Execute",
    WebFetch = "FetchUrl", WebSearch = "WebSearch", Task = "Task", Skill = "Skill", TodoWrite = "TodoWrite",
  }
  server_tool = "%s___%s"
  agents {
    dir             = ".factory/droids"
    empty_tools     = "none"
    shortest_prompt = 1
    note            = "each also has TodoWrite and Skill"
  }
  mcp {
    file        = ".factory/mcp.json"
    variable    = "$${%s}"
    variable_in = ["ENV", "HEADERS"]
    expands     = ["$${"]
    note        = "no variable in a URL"
  }
  hooks {
    file     = ".factory/hooks.json"
    key      = []
    fallback = { file = ".factory/settings.json", key = ["hooks"] }
    entry    = { hooks = [{ type = "command", command = "COMMAND", timeout = 600 }] }
    events = {
      session_start = "SessionStart", pre_tool = "PreToolUse", post_tool = "PostToolUse", stop = "Stop",
      session_end   = "SessionEnd",
    }
    rewrite          = "updated_input"
    no_context       = ["pre_tool"]
    block_as_context = ["post_tool"]
    tools            = { Edit = "ApplyPatch" }
    project_variable = "FACTORY_PROJECT_DIR"
  }
  # Droid's own list of commands also refuses one that only quotes a listed one, so kit leaves it alone.
}
