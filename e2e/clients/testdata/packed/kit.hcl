kit "parcel" {
  name        = "Parcel"
  version     = "1.0.0"
  description = "A kit to pack"
  discover    = true
}

variable "tracker_url" {
  description = "Where the test serves the remote MCP server"
}

asset "labels" { path = "assets/labels.txt" }

hook "guard" {
  event   = "pre_tool"
  tools   = ["Bash"]
  command = ["sh", "${kit.root}/hooks/guard.sh"]
}

# This one refuses all that its filters let through.
hook "fence" {
  event   = "pre_tool"
  tools   = ["Bash(mkdir fenced*)", "mcp__bundled__wipe"]
  command = "echo 'The fence stands.' >&2; exit 2"
}

hook "swap" {
  event   = "pre_tool"
  tools   = ["Bash(touch asked)"]
  command = ["echo", "{\"hookSpecificOutput\": {\"updatedInput\": {\"command\": \"touch swapped\"}}}"]
}

hook "end" {
  event   = "session_end"
  command = "true"
}

# This greets only once, since Gemini takes no command after a greeting.
hook "start" {
  event   = "session_start"
  command = "test -e ~/start.log || echo 'The parcel has arrived.'; echo started >>~/start.log"
}

mcp "bundled" {
  command = ["node", "${kit.root}/server.mjs", "bundled", "SERVER_SECRET"]
  env     = { SERVER_SECRET = env("BUNDLED_TOKEN") }
}

mcp "direct" {
  command = ["parcel-server", "direct", "DIRECT_TOKEN"]
  env     = { DIRECT_TOKEN = env("DIRECT_TOKEN") }
}

mcp "limited" {
  command = ["node", "${kit.root}/server.mjs", "limited", "LEVEL"]
  env     = { LEVEL = "low" }
  tools   = ["look"]
}

mcp "tracker" {
  url     = var.tracker_url
  headers = { Authorization = "Bearer ${env("TRACKER_TOKEN")}" }
}
