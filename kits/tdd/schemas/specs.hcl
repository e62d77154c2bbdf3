schema "change-set" {
  description = "The capabilities that a change adds or alters"
  path        = ".kit/local/work/{run}/change-set.yaml"
  json_schema = "schemas/change-set.json"
  template    = "templates/change-set.yaml"
  placeholder = "(fill in)"

  check "unique-ids" {
    for_each  = doc.nodes
    condition = !contains(duplicates(doc.nodes[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "ordered" {
    for_each  = doc.nodes
    condition = alltrue([for id in try(each.value.depends_on, []) : try({ for i, other in doc.nodes : other.id => i... }[id][0] < each.key, false)])
    message   = "${each.value.id} waits for a node that is not listed above it"
    field     = "depends_on"
  }
}

schema "spec" {
  description = "What one capability must do"
  path        = "docs/tdd/specs/{node}.md"
  exclude     = ["**/README.md"]
  example     = { node = "ExampleNode" }
  json_schema = "schemas/spec.json"
  template    = "templates/spec.md.tmpl"

  required_sections = ["Rules & Decisions", "Interfaces", "Verification Criteria", "Debt & Gaps"]
  placeholder       = "(fill in)"

  check "two-verify-lines" {
    condition = length(regexall("(?m)^[^\\pL\\n]*VERIFY:[ *]*[^\\s*]", try(text["Verification Criteria"], ""))) >= 2
    message   = "a spec needs two VERIFY statements under Verification Criteria"
  }
}

schema "criteria" {
  description = "The VERIFY statements that a run must meet"
  path        = ".kit/local/work/{run}/criteria.yaml"
  json_schema = "schemas/criteria.json"
  template    = "templates/criteria.yaml"
  placeholder = "(fill in)"
  report      = [for c in doc.criteria : "${c.id}: ${c.verify} (${can(c.check) ? "check: `${c.check}`" : "by hand: ${try(c.by_hand, "")}"})"]

  check "checked" {
    for_each  = doc.criteria
    condition = can(each.value.check) || can(each.value.by_hand)
    message   = "nothing will show that ${each.value.id} is met"
    fix       = "Give it a check, which is a command that runs its test. If no command can show it, say in by_hand what will."
    final     = true
  }

  check "unique-ids" {
    for_each  = doc.criteria
    condition = !contains(duplicates(doc.criteria[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "every-node" {
    for_each  = flatten([for c in docs["change-set"] : c.nodes[*].id])
    condition = contains([for c in doc.criteria : try(c.node, "")], each.value)
    message   = "the node ${each.value} has no criterion"
    fix       = "Copy in a VERIFY line of its spec."
    final     = true
  }

  check "has-node" {
    for_each  = doc.criteria
    condition = can(each.value.node) || length(docs["change-set"]) == 0
    message   = "${each.value.id} names no node of the change set"
    fix       = "Set its node to the one whose spec has this VERIFY line."
    final     = true
  }

  # Lines may be wrapped differently in the two files.
  check "from-spec" {
    for_each = doc.criteria
    condition = !can(each.value.node) || anytrue([
      for s in all.spec : strcontains(
        join(" ", regexall("\\S+", try(s.text["Verification Criteria"], ""))),
        join(" ", regexall("\\S+", each.value.verify)),
      ) if s.params.node == each.value.node
    ])
    message = "${each.value.id} is not in docs/tdd/specs/${each.value.node}.md"
    fix     = "Write the spec, and copy the VERIFY line word for word."
    field   = "verify"
    final   = true
  }
}
