# Files from version 1.0 of this kit have the list under gyre_manifest, so the checks look in both places.
schema "capabilities" {
  description = "What this stack needs in production"
  path        = ".readiness/capabilities.yaml"
  json_schema = "schemas/capabilities.json"
  template    = "templates/capabilities.yaml.tmpl"
  placeholder = "(fill in)"

  check "unique-ids" {
    for_each  = try(doc.capabilities, doc.gyre_manifest.capabilities)
    condition = !contains(duplicates(try(doc.capabilities, doc.gyre_manifest.capabilities)[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "amendments-kept" {
    for_each = flatten([for f in docs.feedback : f.amendments])
    condition = anytrue([
      for c in try(doc.capabilities, doc.gyre_manifest.capabilities) :
      each.value.action == "remove" ? try(c.removed, false) : alltrue(concat(
        [try(c.amended, false), !try(c.removed, false)],
        [for name, wording in try(each.value.set, {}) : c[name] == wording],
      )) if c.id == each.value.capability_ref
    ])
    message = "the list lacks the user's amendment: ${each.value.action} ${each.value.capability_ref}"
    fix     = "Apply it as .readiness/feedback.yaml words it, and set removed or amended."
  }

  check "amendments-recorded" {
    for_each = try(doc.capabilities, doc.gyre_manifest.capabilities)
    condition = !(try(each.value.amended, false) || try(each.value.removed, false)) || contains(
      flatten([for f in docs.feedback : f.amendments[*].capability_ref]),
      each.value.id,
    )
    message = "${each.value.id} is amended or removed, but not in .readiness/feedback.yaml"
    fix     = "Record it there, or the next list will lose it."
  }

  check "missed-gaps-covered" {
    for_each  = flatten([for f in docs.feedback : f.missed_gaps])
    condition = anytrue([for c in try(doc.capabilities, doc.gyre_manifest.capabilities) : c.id == try(each.value.capability_ref, null)])
    message   = "no capability covers the missed gap: ${each.value.description}"
    fix       = "Add one, and put its id in the gap's capability_ref."
  }

  check "no-code" {
    for_each  = try(doc.capabilities, doc.gyre_manifest.capabilities)
    condition = !anytrue([for s in strings(each.value) : matches("```|(?m)[{};]\\s*\\n\\s+\\S|\\)\\s*(\\{|=>)", s)])
    message   = "this looks like code or the contents of a file"
    fix       = "Describe it in words."
  }

  check "no-secrets" {
    for_each  = try(doc.gyre_manifest, doc.capabilities)
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}

schema "feedback" {
  description = "The user's changes to the list of capabilities"
  path        = ".readiness/feedback.yaml"
  json_schema = "schemas/feedback.json"
  template    = "templates/feedback.yaml.tmpl"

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
