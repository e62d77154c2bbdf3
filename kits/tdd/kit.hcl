kit "tdd" {
  name        = "Test-Driven Development"
  version     = "1.2.0"
  description = "Specs first, red before green, and an independent audit"
}

variable "test_command" {
  description = "Runs the project's tests, and fails if one fails"
  type        = string
  default     = ""
}

variable "test_results" {
  description = "The JUnit or TAP files that the test command writes, as a glob. Go, Python and Node projects need none"
  type        = string
  default     = ""
}

variable "brand" {
  description = "What your team calls this method, as the agents will name it"
  type        = string
  default     = "TDD"
}

variable "knowledge_url" {
  description = "The MCP endpoint of a knowledge server. Empty: there is none"
  type        = string
  default     = ""
}

mcp "tdd-knowledge" {
  when = var.knowledge_url != ""
  url  = var.knowledge_url
}

skill "tdd-work" {}
skill "tdd-spec" {}
skill "red-green" {}

command "tdd-explore" {}
command "tdd-fix" {}
command "tdd-audit" {}
command "tdd-regroup" {}
command "tdd-continue" {}

agent "tdd-analyst" {}
agent "tdd-architect" {}
agent "tdd-builder" {}
agent "tdd-reviewer" {}
agent "tdd-closer" {}

eval "full" { path = "evals/full.txtar" }
eval "light" { path = "evals/light.txtar" }
eval "micro" { path = "evals/micro.txtar" }
eval "outgrown" { path = "evals/outgrown.txtar" }
eval "variables" { path = "evals/variables.txtar" }
