kit "builder" {
  name        = "Builder"
  version     = "1.1.0"
  description = "Takes an idea or a bug to a tested, reviewed change"
}

dependency "knowledge" {
  reason  = "keeps the decisions and learnings of finished work"
  version = ">= 1.0"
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

skill "start-work" {}
skill "shape-work" {}
skill "pull-work" {}
skill "design-probe" {}
skill "plan-work" {}
skill "execute-plan" {}
skill "verify-work" {}
skill "review-work" {}
skill "publish-work" {}
skill "learning-review" {}
skill "fix-bug" {}
skill "investigate-error" {}

agent "implementer" {}
agent "change-reviewer" {}

rule "standing-directives" {}

eval "build" { path = "evals/build.txtar" }
eval "small" { path = "evals/small.txtar" }
eval "guidelines" { path = "evals/guidelines.txtar" }
eval "fix" { path = "evals/fix.txtar" }
eval "publish-learn" { path = "evals/publish-learn.txtar" }
eval "shape" { path = "evals/shape.txtar" }
