kit "readiness" {
  name        = "Production Readiness"
  version     = "1.0.0"
  description = "Finds what a service lacks before it goes to production"
}

skill "readiness-detect" {}
skill "readiness-model" {}
skill "readiness-analyze" {}
skill "readiness-review" {}
skill "readiness-delta" {}

agent "readiness-analyst" {}

doc "next-steps" {}
