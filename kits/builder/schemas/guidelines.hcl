schema "guidelines" {
  description = "The team's guidelines, which each build and fix is held to"
  path        = "docs/guidelines.yaml"
  json_schema = "schemas/guidelines.json"
  template    = "templates/guidelines.yaml"
  placeholder = "(fill in)"
  safeguarded = true

  check "unique-ids" {
    for_each  = doc.guidelines
    condition = !contains(duplicates(doc.guidelines[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }
}
