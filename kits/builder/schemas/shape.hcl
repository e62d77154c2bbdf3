schema "shape" {
  description = "An idea, shaped"
  path        = ".kit/local/work/{run}/shape.md"
  template    = "templates/shape.md"

  check "sections" {
    for_each  = ["Problem", "Outcome", "Constraints", "Non-goals", "Success", "Risks"]
    condition = trimspace(try(text[each.value], "")) != ""
    message   = "the section ${each.value} is missing or empty"
    fix       = "Write it under the heading ## ${each.value}."
  }

  check "filled-in" {
    for_each  = [for h in headings : h if h.level > 1]
    condition = !strcontains(each.value.text, "(fill in)")
    message   = "a (fill in) placeholder is left"
    fix       = "Write the real text in its place."
    final     = true
  }
}

schema "slices" {
  description = "The parts of an idea that can ship alone"
  path        = ".kit/local/work/{run}/slices.yaml"
  json_schema = "schemas/slices.json"
  template    = "templates/slices.yaml"

  check "unique-ids" {
    for_each  = doc.slices
    condition = !contains(duplicates(doc.slices[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "ordered" {
    for_each  = doc.slices
    condition = length(setsubtract(try(each.value.after, []), slice(doc.slices[*].id, 0, each.key))) == 0
    message   = "${each.value.id} waits for a slice that is not listed above it"
    field     = "after"
  }

  check "filled-in" {
    for_each  = strings(doc)
    condition = !strcontains(each.value, "(fill in)")
    message   = "a (fill in) placeholder is left"
    fix       = "Write the real text in its place."
    final     = true
  }
}

schema "filed" {
  description = "Where each slice was filed"
  path        = ".kit/local/work/{run}/filed.yaml"
  json_schema = "schemas/filed.json"
  template    = "templates/filed.yaml"

  check "every-slice" {
    for_each  = flatten([for s in docs.slices : s.slices[*].id])
    condition = contains(doc.items[*].slice, each.value)
    message   = "the slice ${each.value} is not filed"
    final     = true
  }

  check "backlog-exists" {
    for_each  = doc.items
    condition = !startswith(each.value.ref, "docs/") || fileexists(each.value.ref)
    message   = "${each.value.ref} does not exist"
  }

  check "filled-in" {
    for_each  = strings(doc)
    condition = !strcontains(each.value, "(fill in)")
    message   = "a (fill in) placeholder is left"
    fix       = "Write the real text in its place."
    final     = true
  }
}
