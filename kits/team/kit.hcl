kit "team" {
  name        = "Agent Team"
  version     = "1.2.0"
  description = "Divides a milestone among agents, each with its own files and its own check"
}

variable "test_command" {
  description = "Runs the project's tests, and fails if one fails. Empty: only the milestone's own commands run"
  type        = string
  default     = ""
}

variable "test_results" {
  description = "The JUnit or TAP files that the test command writes, as a glob. Go, Python and Node projects need none"
  type        = string
  default     = ""
}

skill "build-team" {}
skill "orchestrate-team" {}

agent "team-orchestrator" {}
agent "team-implementer" {}
agent "team-reviewer" {}
agent "team-security" {}

eval "milestone" { path = "evals/milestone.txtar" }
eval "order" { path = "evals/order.txtar" }
eval "rules" { path = "evals/rules.txtar" }
