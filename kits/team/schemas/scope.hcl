# Of these, the flow needs only the milestones. The others are checked where a project keeps them.

schema "index" {
  description = "The scopes of work"
  path        = ".team/index.yaml"
  json_schema = "schemas/index.json"
  progress    = ["status", "active_scope"]

  check "unique-ids" {
    for_each  = doc.scopes
    condition = !contains(duplicates(doc.scopes[*].scope_id), each.value.scope_id)
    message   = "${each.value.scope_id} is listed twice"
  }

  check "active-scope" {
    condition = doc.active_scope == null || contains([for s in doc.scopes : s.scope_id if s.status == "active"], coalesce(doc.active_scope, "-"))
    message   = "active_scope is not a listed scope with status: active"
  }

  check "scope-exists" {
    for_each  = doc.scopes
    condition = contains(all.scope[*].params.scope, each.value.scope_id)
    message   = "the scope ${each.value.scope_id} has no scope.yaml"
    fix       = "Write .team/scopes/${each.value.scope_id}/scope.yaml, or take the scope off this list."
  }
}

schema "scope" {
  description = "One scope's specs and bounds"
  path        = ".team/scopes/{scope}/scope.yaml"
  json_schema = "schemas/scope.json"
  placeholder = "(fill in)"

  check "matches-folder" {
    condition = doc.scope_id == params.scope
    message   = "scope_id must be ${params.scope}, as its folder is"
  }

  check "listed" {
    condition = length(docs.index) == 0 || contains(flatten([for i in docs.index : i.scopes[*].scope_id]), params.scope)
    message   = "the scope ${params.scope} is not in .team/index.yaml"
    fix       = "Add its entry there."
    field     = "scope_id"
  }
}

schema "milestones" {
  description = "A scope's milestones, in order"
  path        = ".team/scopes/{scope}/milestones.yaml"
  defaults    = { scope = "MVP", milestone = "M01" }
  json_schema = "schemas/milestones.json"
  template    = "templates/milestones.yaml.tmpl"
  placeholder = "(fill in)"
  progress    = ["status", "branch", "qa_report", "last_checkpoint"]

  check "unique-ids" {
    for_each  = doc.milestones
    condition = !contains(duplicates(doc.milestones[*].milestone_id), each.value.milestone_id)
    message   = "${each.value.milestone_id} is listed twice"
  }

  check "ordered" {
    for_each  = doc.milestones
    condition = alltrue([for id in try(each.value.dependencies, []) : try({ for i, other in doc.milestones : other.milestone_id => i... }[id][0] < each.key, false)])
    message   = "${each.value.milestone_id} waits for a milestone that is not listed above it"
    field     = "dependencies"
  }

  # In the next three checks, the search through other files does not read `each`. So it is made once, and not once for
  # each milestone.
  check "no-start-over-blockers" {
    for_each = doc.milestones
    condition = !contains(["active", "qa"], each.value.status) || each.key <= try([
      for position, m in doc.milestones : position if contains(flatten([
        for f in all.issues : [
          for i in f.doc.issues : f.params.milestone
          if contains(["open", "reopened"], i.status) && (contains(["blocker", "critical"], i.severity) || try(i.required, false))
        ] if f.params.scope == params.scope
      ]), m.milestone_id)
    ][0], each.key)
    message = "${each.value.milestone_id} has started while an earlier milestone has a blocking issue"
    fix     = "Settle each open blocker, critical or required issue first."
  }

  check "no-finish-over-blockers" {
    for_each = doc.milestones
    condition = !contains(["completed", "frozen"], each.value.status) || !contains(flatten([
      for f in all.issues : [
        for i in f.doc.issues : f.params.milestone
        if contains(["open", "reopened"], i.status) && (contains(["blocker", "critical"], i.severity) || try(i.required, false))
      ] if f.params.scope == params.scope
    ]), each.value.milestone_id)
    message = "${each.value.milestone_id} is finished but has a blocking issue"
  }

  check "tasks-done" {
    for_each = doc.milestones
    condition = !contains(["completed", "frozen"], each.value.status) || !contains(flatten([
      for f in all.tasks : [for t in f.doc.tasks : f.params.milestone if !contains(["done", "archived"], try(t.status, "done"))]
      if f.params.scope == params.scope
    ]), each.value.milestone_id)
    message = "${each.value.milestone_id} is finished but has a task that is not done"
  }
}

schema "roster" {
  description = "A scope's agents and their ids"
  path        = ".team/scopes/{scope}/roster.yaml"
  json_schema = "schemas/roster.json"

  check "spawned-has-id" {
    for_each  = concat(doc.persistent_agents, doc.event_agents)
    condition = each.value.agent_id != null || !contains(["active", "idle", "blocked"], each.value.lifecycle_status)
    message   = "${each.value.agent_name} is ${each.value.lifecycle_status} but has no agent_id"
    fix       = "Record the id that the client returned."
  }

  check "unique-ids" {
    for_each  = duplicates([for a in concat(doc.persistent_agents, doc.event_agents) : a.agent_id if a.agent_id != null])
    condition = each.value == "legacy_untracked"
    message   = "two agents have the id ${each.value}"
  }
}
