# The delivery ties a run to one milestone. Its checks say what the flow needs of that milestone's tasks, so they ask
# nothing of any other.
schema "delivery" {
  description = "The milestone that a run delivers"
  path        = ".kit/local/work/{run}/delivery.yaml"
  defaults    = { scope = "MVP", milestone = "M01" }
  json_schema = "schemas/delivery.json"
  template    = "templates/delivery.yaml.tmpl"

  report = [
    for f in all.tasks : [
      for t in f.doc.tasks :
      "${t.task_id}: ${t.task_name} (${try(t.status == "done" || t.status == "archived", false) ? "${t.status} before this run" : "check: `${join(" && ", try(t.checks_required, []))}`"})"
    ] if f.file == ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml"
  ]

  check "has-tasks" {
    condition = contains(all.tasks[*].file, ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml")
    message   = "scope_id and milestone_id name no milestone with tasks"
    final     = true
  }

  # The rule on the open issues of earlier milestones holds for an active one. Only a run at its end may name another.
  check "under-way" {
    condition = anytrue(flatten([
      [for r in docs.review : !strcontains(r.checked, "(fill in)")],
      [for c in docs.checkpoint : fileexists(c.qa_report)],
      [
        for f in all.milestones : [
          for m in f.doc.milestones : contains(["active", "qa"], m.status) if m.milestone_id == doc.milestone_id
        ] if f.params.scope == doc.scope_id
      ],
    ]))
    message = "${doc.milestone_id} is not active"
    fix     = "Name the milestone that this run is for, and keep it `active` in milestones.yaml until it is reviewed."
    field   = "milestone_id"
    final   = true
  }

  check "has-paths" {
    for_each = flatten([
      for f in all.tasks : [for t in f.doc.tasks : t if !contains(["done", "archived"], try(t.status, ""))]
      if f.file == ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml"
    ])
    condition = length(each.value.owned_paths) > 0
    message   = "${each.value.task_id} owns no path"
    fix       = "In tasks.yaml, list the files or folders that it may change under owned_paths."
    field     = "milestone_id"
    final     = true
  }

  check "has-check" {
    for_each = flatten([
      for f in all.tasks : [for t in f.doc.tasks : t if !contains(["done", "archived"], try(t.status, ""))]
      if f.file == ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml"
    ])
    condition = length(try(each.value.checks_required, [])) > 0
    message   = "${each.value.task_id} has no check"
    fix       = "In tasks.yaml, give it a command under checks_required that passes once it is done."
    field     = "milestone_id"
    final     = true
  }

  # The tasks that wait for others run in the order of their file.
  check "ordered" {
    for_each = flatten([
      for f in all.tasks : [
        for position, t in f.doc.tasks : {
          id    = t.task_id
          later = setintersection(try(t.required_tasks, []), slice(f.doc.tasks[*].task_id, position, length(f.doc.tasks)))
        } if !contains(["done", "archived"], try(t.status, ""))
      ] if f.file == ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml"
    ])
    condition = length(each.value.later) == 0
    message   = "${each.value.id} requires ${join(", ", each.value.later)}, which is not listed above it"
    fix       = "In tasks.yaml, put each task below those that it requires."
    field     = "milestone_id"
    final     = true
  }

  # Each element is a pair of the tasks that the flow's build step runs at once.
  check "disjoint-paths" {
    for_each = flatten([
      for parallel in [
        for f in all.tasks : [
          for t in f.doc.tasks : { id = t.task_id, paths = concat(t.owned_paths, try(t.allowed_paths, [])) }
          if !contains(["done", "archived"], try(t.status, "")) &&
          !anytrue([for id in try(t.required_tasks, []) : contains(f.doc.tasks[*].task_id, id)])
        ] if f.file == ".team/scopes/${doc.scope_id}/milestones/${doc.milestone_id}/tasks.yaml"
      ] : [for i, a in parallel : [for b in slice(parallel, 0, i) : { first = b, second = a }]]
    ])
    condition = !overlaps(each.value.first.paths, each.value.second.paths)
    message   = "${each.value.first.id} and ${each.value.second.id} run side by side, and own some of the same paths"
    fix       = "In tasks.yaml, divide the paths, or add ${each.value.first.id} to the required_tasks of ${each.value.second.id}."
    field     = "milestone_id"
    final     = true
  }
}

schema "review" {
  description = "What a review of the merged work found"
  path        = ".kit/local/work/{run}/review.yaml"
  json_schema = "schemas/review.json"
  template    = "templates/review.yaml"
  placeholder = "(fill in)"
  report      = concat(["Checked: ${doc.checked}"], [for f in doc.findings : "${f.severity}, ${f.status}, at ${f.place}: ${f.problem}"])

  check "settled" {
    for_each           = doc.findings
    condition          = each.value.status == "fixed" || each.value.severity == "minor"
    message            = "a ${each.value.severity} finding is open at ${each.value.place}: ${each.value.problem}"
    fix                = "Run `kit flow back fix_required`, and fix it. Only the user can accept it, through `kit flow ask review`."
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

# No gate asks for a checkpoint. It is checked where a run has one.
schema "checkpoint" {
  description = "The end of a run's milestone"
  path        = ".kit/local/work/{run}/checkpoint.yaml"
  json_schema = "schemas/checkpoint.json"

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
