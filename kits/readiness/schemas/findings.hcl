schema "findings" {
  description = "The capabilities that the project lacks"
  path        = ".readiness/findings.yaml"
  json_schema = "schemas/findings.json"
  template    = "templates/findings.yaml.tmpl"
  placeholder = "(fill in)"

  check "header" {
    for_each = {
      contract        = "GC3"
      type            = "artifact"
      source_agent    = "lens"
      source_workflow = "gap-analysis"
      target_agents   = ["coach"]
      input_artifacts = ["GC1", "GC2"]
    }
    condition = jsonencode(try(meta[each.key], null)) == jsonencode(each.value)
    message   = "the header needs ${each.key}: ${jsonencode(each.value)}"
    field     = each.key
  }

  check "created" {
    condition = try(matches("^\\d{4}-\\d\\d-\\d\\d$", meta.created), false)
    message   = "the header needs created: YYYY-MM-DD"
  }

  check "judged-once" {
    for_each  = duplicates(concat(doc.present, doc.findings[*].capability_ref))
    condition = false
    message   = "${each.value} is listed twice"
    field     = "findings"
  }

  # Final, like the next: a new model is ahead of the findings until the next analysis.
  check "in-model" {
    for_each = concat(doc.present, doc.findings[*].capability_ref)
    condition = contains(
      flatten([for m in docs.capabilities : [for c in m.gyre_manifest.capabilities : c.id if !c.removed]]),
      each.value,
    )
    message = "${each.value} is not in the model, or was removed from it"
    field   = "findings"
    final   = true
  }

  check "every-capability" {
    for_each  = flatten([for m in docs.capabilities : [for c in m.gyre_manifest.capabilities : c.id if !c.removed]])
    condition = contains(concat(doc.present, doc.findings[*].capability_ref), each.value)
    message   = "${each.value} is neither present nor a finding"
    final     = true
  }

  check "compound-of-findings" {
    for_each  = doc.compounds
    condition = alltrue([for id in each.value.capability_refs : contains(doc.findings[*].capability_ref, id)])
    message   = "a compound names a capability that is not a finding"
  }

  check "compound-spans-categories" {
    for_each = doc.compounds
    condition = length(distinct(flatten([
      for m in docs.capabilities : [for c in m.gyre_manifest.capabilities : c.category if contains(each.value.capability_refs, c.id)]
    ]))) > 1
    message = "a compound must join gaps of different categories"
    field   = "capability_refs"
    final   = true
  }

  check "no-code" {
    for_each  = doc.findings
    condition = !anytrue([for s in strings(each.value) : matches("```|(?m)[{};]\\s*\\n\\s+\\S|\\)\\s*(\\{|=>)", s)])
    message   = "this looks like code or the contents of a file"
    fix       = "Describe it in words."
  }

  check "no-secrets" {
    for_each  = doc
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}

schema "previous" {
  description = "The findings of the assessment before"
  path        = ".readiness/previous-findings.yaml"
  json_schema = "schemas/findings.json"
}

generate "delta" {
  description = "What changed between two analyses"
  path        = ".readiness/delta.md"
  template    = "templates/delta.md.tmpl"
}
