kit "knowledge" {
  name        = "Knowledge"
  version     = "1.1.0"
  description = "Keeps a project's decisions, terms and learnings in its repository"
}

skill "record-decision" {}
skill "define-term" {}
skill "knowledge-capture" {}

rule "project-knowledge" {}

doc "team-store" {}

variable "store" {
  description = "The name of the project's MCP server that also gets each record. Empty for none"
  type        = string
  default     = ""
}

variable "store_project" {
  description = "This project's name in that store, which sets its records apart from those of other projects"
  type        = string
  default     = ""
  validation {
    condition     = var.store == "" || matches("^\\S+$", var.store_project)
    error_message = "With a store, give this project a name without spaces."
  }
}

variable "store_instructions" {
  description = "What an agent needs to know about that store, such as the tool or the collection to use"
  type        = string
  default     = ""
}

eval "records" { path = "evals/records.txtar" }
eval "hygiene" { path = "evals/hygiene.txtar" }
eval "team-store" { path = "evals/team-store.txtar" }
