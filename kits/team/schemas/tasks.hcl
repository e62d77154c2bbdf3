# A task needs only its id, name and paths. A rule about any other field holds for the tasks that have that field.
# What a run needs beyond that is checked with its delivery, in run.hcl.

schema "tasks" {
  description = "One milestone's tasks"
  path        = ".team/scopes/{scope}/milestones/{milestone}/tasks.yaml"
  defaults    = { scope = "MVP", milestone = "M01" }
  example     = { scope = "MVP", milestone = "M01" }
  json_schema = "schemas/tasks.json"
  template    = "templates/tasks.yaml.tmpl"
  placeholder = "(fill in)"

  # A task that is done or archived gets no pass, so an approval has to bind `status`.
  progress = [
    "agent_name", "agent_id", "preferred_agent_id", "resumed_from_agent_id", "assigned_at", "orchestrator_exception",
    "artifact_status", "review_status", "qa_status",
  ]

  check "milestone-listed" {
    condition = contains(flatten([for m in docs.milestones : m.milestones[*].milestone_id]), params.milestone)
    message   = "the milestone ${params.milestone} is not in milestones.yaml"
    fix       = "Add its entry there."
  }

  # The rule on open blockers looks at a milestone's status, so work must not begin behind its back.
  check "milestone-started" {
    for_each = doc.tasks
    condition = contains(["planned", "prompted", "blocked", "archived"], try(each.value.status, "planned")) || !contains(
      flatten([for f in docs.milestones : [for m in f.milestones : m.milestone_id if m.status == "planned"]]),
      params.milestone,
    )
    message = "${each.value.task_id} has started, and its milestone has not"
    fix     = "Set ${params.milestone} to active in milestones.yaml."
  }

  check "unique-ids" {
    for_each = doc.tasks
    condition = !contains(
      duplicates(flatten([for f in all.tasks : f.doc.tasks[*].task_id if f.params.scope == params.scope])),
      each.value.task_id,
    )
    message = "${each.value.task_id} is used twice in this scope"
    field   = "task_id"
  }

  check "known-agent" {
    for_each = doc.tasks
    condition = length(docs.roster) == 0 || contains(
      concat(["orchestrator"], flatten([for r in docs.roster : concat(r.persistent_agents, r.event_agents)[*].agent_name])),
      try(each.value.agent_name, "orchestrator"),
    )
    message = "${each.value.agent_name} is not on the roster"
    field   = "agent_name"
  }

  check "assigned-has-id" {
    for_each = doc.tasks
    condition = anytrue([
      try(each.value.agent_id != null, true),
      try(each.value.agent_name, "") == "orchestrator",
      contains(["planned", "prompted", "blocked", "archived"], try(each.value.status, "planned")),
    ])
    message = "${each.value.task_id} is assigned but has no agent_id"
    fix     = "Record the id that the client returned, here and in the roster."
  }

  check "id-matches-roster" {
    for_each = doc.tasks
    condition = length(docs.roster) == 0 || try(each.value.agent_id, null) == null || anytrue([
      each.value.agent_id == "legacy_untracked" && contains(["done", "archived"], try(each.value.status, "")),
      contains(flatten([
        for r in docs.roster : [
          for a in concat(r.persistent_agents, r.event_agents) : jsonencode([a.agent_name, a.agent_id])
          if a.agent_id != "legacy_untracked"
        ]
      ]), jsonencode([try(each.value.agent_name, ""), each.value.agent_id])),
    ])
    message = "the roster has no ${try(each.value.agent_name, "agent")} with the agent_id of ${each.value.task_id}"
    fix     = "Write the same id in both. Only finished tasks from before the roster may say legacy_untracked."
  }

  check "exception-recorded" {
    for_each = doc.tasks
    condition = anytrue([
      try(each.value.agent_name, "") != "orchestrator",
      try(each.value.task_type, "") == "state",
      try(each.value.orchestrator_exception, null) != null,
    ])
    message = "the orchestrator takes ${each.value.task_id} without an orchestrator_exception"
    fix     = "Delegate it, or record why that cannot be done."
  }

  check "prompt-exists" {
    for_each = doc.tasks
    condition = try(each.value.implement_prompt_path, null) == null || anytrue([
      fileexists(each.value.implement_prompt_path),
      !contains(["implementation", "fix"], try(each.value.task_type, "implementation")),
      try(each.value.agent_name, "") == "orchestrator",
      try(each.value.agent_id, "") == "legacy_untracked",
      contains(["planned", "blocked", "archived"], try(each.value.status, "")),
    ])
    message = "the prompt of ${each.value.task_id} is not at ${each.value.implement_prompt_path}, counted from the workspace's root"
    fix     = "Give the whole path, such as ${trimsuffix(file, "tasks.yaml")}prompts/${each.value.task_id}.md, or remove the field."
  }

  check "required-tasks-exist" {
    for_each = doc.tasks
    condition = alltrue([
      for id in try(each.value.required_tasks, []) : id != each.value.task_id &&
      contains(flatten([for f in all.tasks : f.doc.tasks[*].task_id if f.params.scope == params.scope]), id)
    ])
    message = "${each.value.task_id} requires itself, or a task that does not exist"
  }

  check "required-tasks-first" {
    for_each = doc.tasks
    condition = !contains(["claimed", "in_progress"], try(each.value.status, "")) || !anytrue([
      for id in try(each.value.required_tasks, []) : contains(flatten([
        for f in all.tasks : [
          for t in f.doc.tasks : t.task_id
          if contains(["planned", "prompted", "claimed", "in_progress", "blocked"], try(t.status, ""))
        ] if f.params.scope == params.scope
      ]), id)
    ])
    message = "${each.value.task_id} has started before a task that it requires has delivered"
  }

  check "disjoint-paths" {
    for_each = doc.tasks
    condition = !contains(["claimed", "in_progress"], try(each.value.status, "")) || !anytrue([
      for other in flatten([
        for f in all.tasks : [for t in f.doc.tasks : t if contains(["claimed", "in_progress"], try(t.status, ""))]
        if f.params.scope == params.scope
      ]) : overlaps(other.owned_paths, each.value.owned_paths) if other.task_id != each.value.task_id
    ])
    message = "${each.value.task_id} runs beside a task that owns some of the same paths"
    fix     = "Run them one after the other, or divide the paths."
    field   = "owned_paths"
  }

  check "not-protected" {
    for_each = doc.tasks
    condition = contains(["done", "archived"], try(each.value.status, "")) || !overlaps(each.value.owned_paths, flatten([
      try(each.value.forbidden_paths, []),
      [for s in docs.scope : s.boundary.protected_roots if try(each.value.task_type, "") != "state"],
    ]))
    message = "${each.value.task_id} owns a forbidden or protected path"
    field   = "owned_paths"
  }

  check "within-scope" {
    for_each = doc.tasks
    condition = alltrue(flatten([
      for s in docs.scope : [for p in each.value.owned_paths : overlaps(p, s.boundary.application_roots)]
      if length(s.boundary.application_roots) > 0 && !contains(["done", "archived"], try(each.value.status, "")) &&
      contains(["implementation", "fix"], try(each.value.task_type, "implementation"))
    ]))
    message = "${each.value.task_id} owns a path outside the scope's application_roots"
    field   = "owned_paths"
  }

  check "done-is-checked" {
    for_each = doc.tasks
    condition = try(each.value.status, "") != "done" || alltrue([
      for field in ["review_status", "qa_status"] : contains(["passed", "waived"], try(each.value[field], "passed"))
    ])
    message = "${each.value.task_id} is done, but its review or QA has neither passed nor been waived"
  }
}

schema "issues" {
  description = "The issues that a project tracks for one milestone"
  path        = ".team/scopes/{scope}/milestones/{milestone}/issues.yaml"
  json_schema = "schemas/issues.json"

  check "unique-ids" {
    for_each  = doc.issues
    condition = !contains(duplicates(doc.issues[*].id), each.value.id)
    message   = "${each.value.id} is listed twice"
  }

  check "known-tasks" {
    for_each = doc.issues
    condition = alltrue([
      for id in [each.value.task, try(each.value.fix_task, null)] :
      contains(flatten([for f in all.tasks : f.doc.tasks[*].task_id if f.params.scope == params.scope]), id) if id != null
    ])
    message = "${each.value.id} names a task that does not exist"
  }

  check "known-owner" {
    for_each = doc.issues
    condition = length(docs.roster) == 0 || contains(
      concat(["orchestrator"], flatten([for r in docs.roster : concat(r.persistent_agents, r.event_agents)[*].agent_name])),
      each.value.owner,
    )
    message = "${each.value.owner} is not on the roster"
    field   = "owner"
  }
}
