schema "probe" {
  description = "What was found and decided before planning"
  path        = ".kit/local/work/{run}/probe.md"
  template    = "templates/probe.md"

  required_sections = ["Findings", "Decisions", "Accepted gaps"]
  placeholder       = "(fill in)"
}

schema "plan" {
  description = "Acceptance criteria, and the tasks that meet them"
  path        = ".kit/local/work/{run}/plan.yaml"
  json_schema = "schemas/plan.json"
  template    = "templates/plan.yaml"
  placeholder = "(fill in)"
  report = concat(
    [for c in doc.criteria : "${c.id}: ${c.statement} (${can(c.check) ? "check: `${c.check}`" : "by hand: ${try(c.by_hand, "")}"})"],
    flatten([for f in docs.guidelines : [for g in f.guidelines : "${g.id}: ${g.text} (${g.level} guideline)"]]),
    [for d in try(doc.decisions, []) : "Decided: ${d}"],
    [for o in try(doc.out_of_scope, []) : "Out of scope: ${o}"],
  )

  check "checked" {
    for_each  = doc.criteria
    condition = can(each.value.check) || can(each.value.by_hand)
    message   = "nothing will show ${each.value.id}"
    fix       = "Give it a check, which is a command. If no command can show it, say in by_hand what will."
  }

  check "unique-criteria" {
    for_each  = doc.criteria
    condition = !contains(duplicates(doc.criteria[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "unique-tasks" {
    for_each  = doc.tasks
    condition = !contains(duplicates(doc.tasks[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "known-criteria" {
    for_each  = doc.tasks
    condition = alltrue([for id in each.value.covers : contains(doc.criteria[*].id, id)])
    message   = "${each.value.id} covers a criterion that the plan does not have"
  }

  check "covered" {
    for_each  = doc.criteria
    condition = contains(flatten(doc.tasks[*].covers), each.value.id)
    message   = "no task covers ${each.value.id}"
    fix       = "Add it to a task's covers."
  }
}

schema "acceptance" {
  description = "The evidence for each criterion that no command can show"
  path        = ".kit/local/work/{run}/acceptance.yaml"
  json_schema = "schemas/acceptance.json"
  template    = "templates/acceptance.yaml"
  placeholder = "(fill in)"
  report      = [for c in doc.criteria : "${c.id} ${c.status}: ${c.evidence}"]

  check "unique-ids" {
    for_each  = doc.criteria
    condition = !contains(duplicates(doc.criteria[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "every-criterion" {
    for_each  = flatten([for p in docs.plan : [for c in p.criteria : c.id if can(c.by_hand)]])
    condition = contains(doc.criteria[*].id, each.value)
    message   = "the plan's criterion ${each.value} has no entry"
    final     = true
  }

  check "mended" {
    for_each           = doc.criteria
    condition          = each.value.status != "fail"
    message            = "${each.value.id} has failed"
    fix                = "Run `kit flow back implementation_defect`, and fix it."
    final              = true
    until_code_changes = true
  }

  check "passed" {
    for_each  = doc.criteria
    condition = each.value.status != "not_verified"
    message   = "${each.value.id} has not passed"
    fix       = "Verify it, or name the cause with `kit flow back REASON`. If it cannot be verified here, use `kit flow ask acceptance`."
    final     = true
  }
}

schema "review" {
  description = "The findings of a review"
  path        = ".kit/local/work/{run}/review.yaml"
  json_schema = "schemas/review.json"
  template    = "templates/review.yaml"
  placeholder = "(fill in)"
  report = concat(
    ["Checked: ${doc.checked}"],
    [for f in doc.findings : "${f.severity}, ${f.status}, at ${f.place}: ${f.problem}"],
    [for g in try(doc.guidelines, []) : "Guideline ${g.id} ${g.status}: ${g.evidence}"],
  )

  check "every-guideline" {
    for_each  = flatten([for f in docs.guidelines : [for g in f.guidelines : g if !can(g.check)]])
    condition = contains(try(doc.guidelines[*].id, []), each.value.id)
    message   = "the guideline ${each.value.id} was not audited: ${each.value.text}"
    fix       = "List it under guidelines, with its id, a status (met, broken or not_applicable) and the evidence."
    final     = true
  }

  check "guidelines-kept" {
    for_each = try(doc.guidelines, [])
    condition = each.value.status != "broken" || !contains(
      flatten([for f in docs.guidelines : [for g in f.guidelines : g.id if g.level == "blocking"]]), each.value.id,
    )
    message            = "the blocking guideline ${each.value.id} is broken"
    fix                = "Run `kit flow back implementation_defect`, and fix it. Only the user can accept it, through `kit flow ask review`."
    final              = true
    until_code_changes = true
  }

  check "settled" {
    for_each           = doc.findings
    condition          = each.value.status == "fixed" || each.value.severity == "minor"
    message            = "a ${each.value.severity} finding is open at ${each.value.place}: ${each.value.problem}"
    fix                = "Run `kit flow back implementation_defect`, and fix it. Only the user can accept it, through `kit flow ask review`."
    final              = true
    until_code_changes = true
  }

  check "really-fixed" {
    for_each  = doc.findings
    condition = each.value.status != "fixed" || codechanged()
    message   = "the finding at ${each.value.place} is marked as fixed, but the code has not changed since the review began"
    fix       = "Fix it, or set it to open."
    final     = true
  }
}
