schema "shape" {
  description = "An idea, shaped"
  path        = ".kit/local/work/{run}/shape.md"
  template    = "templates/shape.md"

  required_sections = ["Problem", "Outcome", "Constraints", "Non-goals", "Success", "Risks"]
  placeholder       = "(fill in)"
}

schema "slices" {
  description = "The parts of an idea that can ship alone"
  path        = ".kit/local/work/{run}/slices.yaml"
  json_schema = "schemas/slices.json"
  template    = "templates/slices.yaml"
  placeholder = "(fill in)"

  check "unique-ids" {
    for_each  = doc.slices
    condition = !contains(duplicates(doc.slices[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "ordered" {
    for_each  = doc.slices
    condition = alltrue([for id in try(each.value.after, []) : try({ for i, other in doc.slices : other.id => i... }[id][0] < each.key, false)])
    message   = "${each.value.id} waits for a slice that is not listed above it"
    field     = "after"
  }
}

schema "filed" {
  description = "Where each slice was filed"
  path        = ".kit/local/work/{run}/filed.yaml"
  json_schema = "schemas/filed.json"
  template    = "templates/filed.yaml"
  placeholder = "(fill in)"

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
}
