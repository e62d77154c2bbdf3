schema "decision" {
  description = "The current answer on one subject"
  path        = "docs/decisions/{topic}.md"
  exclude     = ["**/README.md", "**/template.md", "**/[0-9][0-9][0-9]*-*.md", "**/{adr,ADR}[-_0-9]*.md"] # ADRs are left as they are
  json_schema = "schemas/decision.json"
  template    = "templates/decision.md.tmpl"
  placeholder = "(fill in)"

  check "tombstone" {
    for_each  = { superseded = "superseded_by", merged = "merged_into" }
    condition = can(doc[each.value]) == (doc.status == each.key)
    message   = "status: ${each.key} and ${each.value} go together"
    fix       = "Set both, or neither."
    field     = "status"
  }

  check "target-exists" {
    for_each  = { for name, topic in doc : name => topic if name == "superseded_by" || name == "merged_into" }
    condition = contains(all.decision[*].params.topic, each.value)
    message   = "no decision has the topic ${each.value}"
    fix       = "Name a file of docs/decisions, without .md."
  }

  check "leads-on" {
    condition = doc.status == "current" || !anytrue([
      for d in all.decision : try(d.doc.superseded_by, d.doc.merged_into, "") == params.topic
      if d.params.topic == try(doc.superseded_by, doc.merged_into, "")
    ])
    message = "this tombstone leads back to itself"
    fix     = "Point it at the record that holds the current answer."
  }

  check "sections" {
    for_each  = ["Decision", "Rationale"]
    condition = doc.status != "current" || try(text[each.value], "") != ""
    message   = "this section is missing or empty"
    fix       = "Write it under the heading ## ${each.value}."
    field     = each.value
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
  }

  check "unique-terms" {
    for_each  = headings
    condition = !contains(duplicates([for h in headings : lower(h.title) if h.level == 2]), lower(each.value.title))
    message   = "${each.value.title} is defined twice"
  }
}

schema "learning" {
  description = "One lesson for later work"
  path        = "docs/learnings/{slug}.md"
  exclude     = ["**/README.md"]
  json_schema = "schemas/learning.json"
  template    = "templates/learning.md.tmpl"

  required_sections = ["What happened", "What to do"]
  placeholder       = "(fill in)"
}

schema "receipt" {
  description = "What the team's store has of one record. `kit knowledge queue` writes these"
  path        = ".knowledge/sent/{kind}/{name}.json"
  json_schema = "schemas/receipt.json"
}

generate "decision-index" {
  description = "One line for each decision"
  path        = "docs/decisions/index.md"
  template    = "templates/index.md.tmpl"
}
