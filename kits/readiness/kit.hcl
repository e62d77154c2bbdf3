kit "readiness" {
  name        = "Production Readiness"
  version     = "1.1.0"
  description = "Finds what a service lacks before it goes to production"
}

skill "readiness-detect" {}
skill "readiness-model" {}
skill "readiness-analyze" {}
skill "readiness-review" {}
skill "readiness-delta" {}

agent "readiness-analyst" {}

doc "next-steps" {}

variable "secret_pattern" {
  description = "A regular expression for text that must not reach the readiness files"
  type        = string
  default     = "AKIA[0-9A-Z]{16}|gh[pousr]_\\w{20,}|\\bsk[-_][\\w-]{20,}|xox[abprs]-|PRIVATE KEY-----|eyJ[\\w-]{10,}\\.|://[^\\s/:]+:[^\\s/@]+@|(?i:password|secret|token|api[_-]?key)\\w*(=\\S{6,}|: ?[^\\s\\d]*\\d\\S{5,})"
}

eval "assess" { path = "evals/assess.txtar" }
eval "earlier-files" { path = "evals/earlier-files.txtar" }
