schema "plan" {
  description = "What a run sets out to do"
  path        = ".kit/local/work/{run}/samplekit-plan.yaml"
  json_schema = "schemas/plan.json"
  template    = "templates/plan.yaml"

  check "filled-in" {
    final     = true
    condition = length(doc.steps) > 0
    message   = "the plan has no steps"
  }
}
