schema "capabilities" {
  description = "What this stack needs in production"
  path        = ".readiness/capabilities.yaml"
  json_schema = "schemas/capabilities.json"
  template    = "templates/capabilities.yaml.tmpl"
  placeholder = "(fill in)"

  check "header" {
    for_each = {
      contract        = "GC2"
      type            = "artifact"
      source_agent    = "atlas"
      source_workflow = "model-generation"
      target_agents   = ["lens", "coach"]
      input_artifacts = ["GC1"]
    }
    condition = jsonencode(try(meta[each.key], null)) == jsonencode(each.value)
    message   = "the header needs ${each.key}: ${jsonencode(each.value)}"
    field     = each.key
  }

  check "created" {
    condition = try(matches("^\\d{4}-\\d\\d-\\d\\d$", meta.created), false)
    message   = "the header needs created: YYYY-MM-DD"
  }

  check "unique-ids" {
    for_each  = doc.gyre_manifest.capabilities
    condition = !contains(duplicates(doc.gyre_manifest.capabilities[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "count" {
    condition = doc.gyre_manifest.capability_count == length([for c in doc.gyre_manifest.capabilities : c if !c.removed])
    message   = "must be ${length([for c in doc.gyre_manifest.capabilities : c if !c.removed])}, the number that are not removed"
  }

  check "limited-coverage" {
    condition = doc.gyre_manifest.limited_coverage == (doc.gyre_manifest.capability_count < 20)
    message   = "limited_coverage must be true with fewer than 20 capabilities, and false otherwise"
  }

  check "search-dated" {
    condition = doc.gyre_manifest.provenance.web_search_performed == (try(doc.gyre_manifest.provenance.web_search_date, null) != null)
    message   = "web_search_date must be set after a web search, and only then"
  }

  check "amendments-kept" {
    for_each = flatten([for f in docs.feedback : f.amendments])
    condition = anytrue([
      for c in doc.gyre_manifest.capabilities : each.value.action == "remove" ? c.removed : alltrue(concat(
        [c.amended, !c.removed],
        [for name, wording in try(each.value.set, {}) : c[name] == wording],
      )) if c.id == each.value.capability_ref
    ])
    message = "the model lacks the user's amendment: ${each.value.action} ${each.value.capability_ref}"
    fix     = "Apply it as .readiness/feedback.yaml words it, and set removed or amended."
  }

  check "amendments-recorded" {
    for_each = doc.gyre_manifest.capabilities
    condition = !(each.value.amended || each.value.removed) || contains(
      flatten([for f in docs.feedback : f.amendments[*].capability_ref]),
      each.value.id,
    )
    message = "${each.value.id} is amended or removed, but not in .readiness/feedback.yaml"
    fix     = "Record it there, or the next model will lose it."
  }

  check "missed-gaps-covered" {
    for_each  = flatten([for f in docs.feedback : f.missed_gaps])
    condition = anytrue([for c in doc.gyre_manifest.capabilities : c.id == try(each.value.capability_ref, null)])
    message   = "no capability covers the missed gap: ${each.value.description}"
    fix       = "Add one, and put its id in the gap's capability_ref."
  }

  check "no-code" {
    for_each  = doc.gyre_manifest.capabilities
    condition = !anytrue([for s in strings(each.value) : matches("```|(?m)[{};]\\s*\\n\\s+\\S|\\)\\s*(\\{|=>)", s)])
    message   = "this looks like code or the contents of a file"
    fix       = "Describe it in words."
  }

  check "no-secrets" {
    for_each  = doc.gyre_manifest
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}

schema "feedback" {
  description = "The user's changes to the model"
  path        = ".readiness/feedback.yaml"
  json_schema = "schemas/feedback.json"
  template    = "templates/feedback.yaml.tmpl"

  check "header" {
    for_each = {
      contract        = "GC4"
      type            = "feedback"
      source_agent    = "coach"
      source_workflow = "model-review"
      target_agents   = ["atlas"]
      input_artifacts = ["GC2", "GC3"]
    }
    condition = jsonencode(try(meta[each.key], null)) == jsonencode(each.value)
    message   = "the header needs ${each.key}: ${jsonencode(each.value)}"
    field     = each.key
  }

  check "created" {
    condition = try(matches("^\\d{4}-\\d\\d-\\d\\d$", meta.created), false)
    message   = "the header needs created: YYYY-MM-DD"
  }

  check "one-each" {
    for_each  = doc.amendments
    condition = !contains(duplicates(doc.amendments[*].capability_ref), each.value.capability_ref)
    message   = "${each.value.capability_ref} is listed twice"
  }

  check "worded" {
    for_each  = doc.amendments
    condition = can(each.value.set) == (each.value.action != "remove")
    message   = "an edit or an addition needs set, and a removal takes none"
    field     = "action"
  }

  check "no-secrets" {
    for_each  = doc
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}
