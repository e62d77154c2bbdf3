schema "audit" {
  description = "How far the code meets the criteria"
  path        = ".kit/local/work/{run}/audit.yaml"
  json_schema = "schemas/audit.json"
  template    = "templates/audit.yaml"
  placeholder = "(fill in)"
  report      = concat([for c in doc.criteria : "${c.id} ${c.status}: ${c.evidence}"], [for c in doc.concerns : "Concern: ${c}"])

  check "unique-ids" {
    for_each  = doc.criteria
    condition = !contains(duplicates(doc.criteria[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "every-criterion" {
    for_each  = flatten([for c in docs.criteria : c.criteria[*].id])
    condition = contains(doc.criteria[*].id, each.value)
    message   = "the criterion ${each.value} was not audited"
    final     = true
  }

  check "completion" {
    condition = doc.completion == floor(100 * length([for c in doc.criteria : c if c.status == "met"]) / length(doc.criteria))
    message   = "must be ${floor(100 * length([for c in doc.criteria : c if c.status == "met"]) / length(doc.criteria))}, the percentage that is met"
  }

  check "gaps-decided" {
    for_each  = doc.criteria
    condition = each.value.status != "gap"
    message   = "${each.value.id} is an open gap"
    fix       = "Ask the user. Then run `kit flow back audit_gap`, or set status: accepted."
    final     = true
  }
}

schema "log" {
  description = "What one run changed"
  path        = "docs/tdd/log/{run}.md"
  json_schema = "schemas/log.json"
  template    = "templates/log.md.tmpl"

  required_sections = ["Change", "Verification"]
  placeholder       = "(fill in)"

  check "as-built" {
    for_each  = flatten([for c in docs["change-set"] : c.nodes[*].id])
    condition = contains([for s in all.spec : s.params.node if s.doc.status == "as-built"], each.value)
    message   = "the spec of ${each.value} is not as-built"
    fix       = "Make docs/tdd/specs/${each.value}.md describe the code, and set its status."
    final     = true
  }
}

schema "handoff" {
  description = "Notes for the next conversation"
  path        = ".kit/local/work/handoffs/{name}.md"
  template    = "templates/handoff.md"

  required_sections = ["Goal", "Current State", "Next Step"]
  placeholder       = "(fill in)"
}
