kit "samplekit" {
  name        = "samplekit"
  version     = "0.1.0"
  description = "Say here what this kit is for"
}

variable "test_command" {
  description = "Runs the project's tests"
  default     = ""
}

variable "docs_url" {
  description = "Address of an MCP server with the team's documents"
  default     = ""
}

skill "samplekit-review" {}
command "samplekit-explain" {}
agent "samplekit-reader" {}
rule "samplekit-style" {}

doc "readme" { path = "README.md" }
eval "plan" { path = "evals/plan.txtar" }
asset "checklist" { path = "assets/checklist.md" }

permissions "secrets" {
  reason = "Secrets stay out of the model"
  deny   = ["Read(.env)"]
}

hook "guard" {
  event   = "pre_tool"
  tools   = ["Bash(git push --force*)"]
  command = ["sh", "${kit.root}/hooks/guard.sh"]
}

mcp "samplekit-docs" {
  when    = var.docs_url != ""
  url     = var.docs_url
  headers = { Authorization = "Bearer ${env("DOCS_TOKEN")}" }
}
