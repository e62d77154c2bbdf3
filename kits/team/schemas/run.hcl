# These two tie a run to one milestone, so that its gates can ask how far that milestone is.

schema "delivery" {
  description = "The milestone that a run hands to QA"
  path        = ".kit/local/work/{run}/delivery.yaml"
  json_schema = "schemas/delivery.json"
  template    = "templates/delivery.yaml"

  check "has-tasks" {
    condition = anytrue([for f in all.tasks : f.params.scope == doc.scope_id && f.params.milestone == doc.milestone_id])
    message   = "scope_id and milestone_id name no milestone with tasks"
    final     = true
  }

  # A finished milestone would meet every gate, so only the run that took it through QA may name one.
  check "under-way" {
    condition = anytrue([for c in docs.checkpoint : fileexists(c.qa_report)]) || alltrue(flatten([
      for f in all.milestones : [
        for m in f.doc.milestones : contains(["active", "qa"], m.status) if m.milestone_id == doc.milestone_id
      ] if f.params.scope == doc.scope_id
    ]))
    message = "${doc.milestone_id} is not active, and this run has no checkpoint for it"
    fix     = "Name the milestone that this run planned, and keep it `active` until QA has passed."
    field   = "milestone_id"
    final   = true
  }

  check "delivered" {
    for_each  = flatten([for f in all.tasks : f.doc.tasks if f.params.scope == doc.scope_id && f.params.milestone == doc.milestone_id])
    condition = contains(["qa_ready", "done", "archived"], each.value.status)
    message   = "${each.value.task_id} is ${each.value.status}, not qa_ready"
    field     = "milestone_id"
    final     = true
  }
}

schema "checkpoint" {
  description = "The end of a run's milestone"
  path        = ".kit/local/work/{run}/checkpoint.yaml"
  json_schema = "schemas/checkpoint.json"
  template    = "templates/checkpoint.yaml"

  check "report-exists" {
    condition = fileexists(doc.qa_report)
    message   = "the QA report does not exist"
    final     = true
  }

  check "own-report" {
    for_each  = docs.delivery
    condition = strcontains(doc.qa_report, ".team/scopes/${each.value.scope_id}/milestones/${each.value.milestone_id}/")
    message   = "the QA report is not in the folder of ${each.value.milestone_id}"
    final     = true
  }

  check "completed" {
    for_each = docs.delivery
    condition = anytrue(flatten([
      for f in all.milestones : [
        for m in f.doc.milestones : contains(["completed", "frozen"], m.status) if m.milestone_id == each.value.milestone_id
      ] if f.params.scope == each.value.scope_id
    ]))
    message = "the milestone ${each.value.milestone_id} is not completed"
    final   = true
  }
}
