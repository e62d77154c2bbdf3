schema "decision" {
  description = "The current answer on one subject"
  path        = "docs/decisions/{topic}.md"
  exclude     = ["**/README.md", "**/[0-9][0-9][0-9]*-*.md"] # numbered ADRs are left as they are
  json_schema = "schemas/decision.json"
  template    = "templates/decision.md.tmpl"

  check "tombstone" {
    for_each  = { superseded = "superseded_by", merged = "merged_into" }
    condition = can(doc[each.value]) == (doc.status == each.key)
    message   = "status: ${each.key} and ${each.value} go together"
    fix       = "Set both, or neither."
    field     = "status"
  }

  check "target-exists" {
    for_each  = ["superseded_by", "merged_into"]
    condition = contains(all.decision[*].params.topic, try(doc[each.value], params.topic))
    message   = "no decision has the topic ${doc[each.value]}"
    fix       = "Name a file of docs/decisions, without .md."
    field     = each.value
  }

  check "leads-on" {
    for_each = compact([try(doc.superseded_by, doc.merged_into, "")])
    condition = !anytrue([
      for d in all.decision : try(d.doc.superseded_by, d.doc.merged_into, "") == params.topic if d.params.topic == each.value
    ])
    message = "this tombstone leads back to itself"
    fix     = "Point it at the record that holds the current answer."
    field   = "status"
  }

  check "sections" {
    for_each  = [for title in ["Decision", "Rationale"] : title if doc.status == "current"]
    condition = trimspace(try(text[each.value], "")) != ""
    message   = "the section ${each.value} is missing or empty"
    fix       = "Write it under the heading ## ${each.value}."
  }

  check "filled-in" {
    for_each  = flatten([strings(doc), [for h in headings : h if h.level > 1]])
    condition = !strcontains(try(each.value.text, each.value), "(fill in)")
    message   = "a (fill in) placeholder is left"
    fix       = "Write the real text in its place."
    final     = true
  }
}

schema "glossary" {
  description = "The project's terms"
  path        = "docs/glossary.md"
  template    = "templates/glossary.md"

  check "defined" {
    for_each  = headings
    condition = each.value.level != 2 || trimspace(each.value.text) != ""
    message   = "${each.value.title} has no definition"
    field     = each.value.title
  }

  check "unique-terms" {
    for_each  = headings
    condition = !contains(duplicates([for h in headings : lower(h.title) if h.level == 2]), lower(each.value.title))
    message   = "${each.value.title} is defined twice"
    field     = each.value.title
  }
}

schema "learning" {
  description = "One lesson for later work"
  path        = "docs/learnings/{slug}.md"
  exclude     = ["**/README.md"]
  json_schema = "schemas/learning.json"
  template    = "templates/learning.md.tmpl"

  check "sections" {
    for_each  = ["What happened", "What to do"]
    condition = trimspace(try(text[each.value], "")) != ""
    message   = "the section ${each.value} is missing or empty"
    fix       = "Write it under the heading ## ${each.value}."
  }

  check "filled-in" {
    for_each  = flatten([strings(doc), [for h in headings : h if h.level > 1]])
    condition = !strcontains(try(each.value.text, each.value), "(fill in)")
    message   = "a (fill in) placeholder is left"
    fix       = "Write the real text in its place."
    final     = true
  }
}

generate "decision-index" {
  description = "One line for each decision"
  path        = "docs/decisions/index.md"
  template    = "templates/index.md.tmpl"
}
