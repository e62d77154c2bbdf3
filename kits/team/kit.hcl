kit "team" {
  name        = "Agent Team"
  version     = "1.1.0"
  description = "An orchestrator and role agents, with their shared state checked by code"
}

skill "build-team" {}
skill "orchestrate-team" {}

agent "team-orchestrator" {}
agent "team-prompter" {}
agent "team-implementer" {}
agent "team-qa" {}
agent "team-reviewer" {}
agent "team-security" {}
agent "team-release" {}

eval "milestone" { path = "evals/milestone.txtar" }
eval "rules" { path = "evals/rules.txtar" }
