adapter "pi" {
  client = "Pi"
  proof  = "run: Pi 1.11.0"
  folder = ".pi"
  home   = { path = ".pi/agent", env = "PI_CODING_AGENT_DIR" }

  shell {
    variables    = ["PI_CODING_AGENT"]
    conversation = "PI_SESSION_ID"
  }
  instructions {
    reads_first = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"]
    own         = "AGENTS.md"
  }
  skills {
    reads    = [".agents/skills", ".pi/skills"]
    usage    = "/skill:NAME"
    supports = ["disable-model-invocation"]
    twice    = "warns of it at each start"
    note     = "only once the project is trusted, like all but AGENTS.md"
  }
  commands {
    dir             = ".pi/prompts"
    supports        = ["argument-hint"]
    arguments       = "$ARGUMENTS"
    argument        = "$%d"
    escape          = ["$@", "$${"]
    drops_arguments = true
    verbatim        = true
  }
  # Pi runs a value that starts with "!", and hides a server's tools unless they are exposed.
  mcp {
    file        = ".pi/mcp.json"
    variable    = "$${%s}"
    variable_in = ["ENV", "HEADERS"]
    expands     = ["$NAME", "$$", "!"]
    local       = { command = "COMMAND", args = "ARGS", env = "ENV", exposure = "direct" }
    http        = { url = "URL", headers = "HEADERS", exposure = "direct" }
    note        = "no variable in a URL"
  }
  hooks {
    file      = ".pi/extensions/kit.js"
    root_only = true
    dialect   = "decision"
    tools     = { Read = "read", Write = "write", Edit = "edit", Glob = ["find", "ls"], Grep = "grep", Bash = "bash" }
  }
}
