kit "knowledge" {
  name        = "Knowledge"
  version     = "1.0.0"
  description = "Keeps a project's decisions, terms and learnings in its repository"
}

skill "record-decision" {}
skill "define-term" {}
skill "knowledge-capture" {}

rule "project-knowledge" {}

eval "records" { path = "evals/records.txtar" }
eval "hygiene" { path = "evals/hygiene.txtar" }
