flow "milestone" {
  description = "Take an agent team through one milestone"

  step "plan" {
    skill        = "build-team"
    instructions = <<-TEXT
      Split the next milestone into tasks that one agent can finish alone. This starts all files of the run, given the
      names of your scope and milestone. Leave `review.yaml` for the last step.
      `kit runtime new team.milestones team.tasks team.delivery team.review --set scope=MVP --set milestone=M01`
    TEXT
    gate {
      expect "milestones" { artifact = "milestones" }
      expect "tasks" { artifact = "tasks" }
      expect "delivery" { artifact = "delivery" }
      expect "go-ahead" { approval = "Are these the right tasks, paths and checks for this milestone?" }
    }
  }

  step "build" {
    description = "In parallel, for each task that waits for no other"
    agent       = "team-implementer"
    parallel    = true
    for_each = flatten([
      for f in all.tasks : [
        for t in f.doc.tasks :
        merge(t, { id = t.task_id, file = f.file, paths = concat(t.owned_paths, try(t.allowed_paths, [])) })
        if !contains(["done", "archived"], try(t.status, "")) &&
        !anytrue([for id in try(t.required_tasks, []) : contains(f.doc.tasks[*].task_id, id)])
      ] if f.params.scope == docs.delivery.scope_id && f.params.milestone == docs.delivery.milestone_id
    ])
    instructions = <<-TEXT
      Task ${each.value.id}: ${each.value.task_name}
      ${trimspace(try(each.value.notes, ""))}${try(" Read ${each.value.implement_prompt_path} first.", "")}
      Write its tests first. Besides new tests, change only: ${join(", ", each.value.paths)}
      It is done when this passes in the project's root: ${join(" && ", each.value.checks_required)}
      Other agents do the other tasks of ${each.value.file} at the same time, so do not rely on their work.
      Do not edit `.team/`, and do not commit. If the task needs another file, stop and say so.
    TEXT
    gate {
      # The qa step runs each check again, as the plan has it by then.
      expect "check" {
        description = "the task's checks pass"
        commands    = each.value.checks_required
        on_fail     = "task_defect"
        lasting     = false
      }
      expect "files" {
        description = "the task changes its own files, and no others"
        changes {
          within    = each.value.paths
          min_files = 1
        }
      }
      route_back = { task_defect = "build", plan_gap = "plan" }
    }
  }

  step "build-on" {
    description = "For each task that builds on others, in the order of their file"
    agent       = "team-implementer"
    for_each = flatten([
      for f in all.tasks : [
        for t in f.doc.tasks :
        merge(t, { id = t.task_id, file = f.file, paths = concat(t.owned_paths, try(t.allowed_paths, [])) })
        if !contains(["done", "archived"], try(t.status, "")) &&
        anytrue([for id in try(t.required_tasks, []) : contains(f.doc.tasks[*].task_id, id)])
      ] if f.params.scope == docs.delivery.scope_id && f.params.milestone == docs.delivery.milestone_id
    ])
    instructions = <<-TEXT
      Task ${each.value.id}: ${each.value.task_name}
      ${trimspace(try(each.value.notes, ""))}${try(" Read ${each.value.implement_prompt_path} first.", "")}
      Write its tests first. Besides new tests, change only: ${join(", ", each.value.paths)}
      It is done when this passes in the project's root: ${join(" && ", each.value.checks_required)}
      It builds on the finished work of ${join(", ", each.value.required_tasks)}. See ${each.value.file}.
      Do not edit `.team/`, and do not commit. If the task needs another file, stop and say so.
    TEXT
    gate {
      expect "check" {
        description = "the task's checks pass"
        commands    = each.value.checks_required
        on_fail     = "task_defect"
        lasting     = false
      }
      expect "files" {
        description = "the task changes its own files, and no others"
        changes {
          within    = each.value.paths
          min_files = 1
        }
      }
      route_back = { task_defect = "build-on", plan_gap = "plan" }
    }
  }

  step "qa" {
    skill        = "orchestrate-team"
    instructions = "kit now checks the merged work. Fix what fails, and what a review has found, within the tasks' paths."
    gate {
      expect "qa-gate" {
        description = "each command of the milestone's qa_gate passes"
        commands = [
          for f in all.milestones : [
            for m in f.doc.milestones : m.qa_gate if m.milestone_id == docs.delivery.milestone_id
          ] if f.params.scope == docs.delivery.scope_id
        ]
        on_fail = "fix_required"
      }
      expect "checks" {
        description = "the checks of all tasks pass together"
        commands = [
          for f in all.tasks : [
            for t in f.doc.tasks : t.checks_required if !contains(["done", "archived"], try(t.status, ""))
          ] if f.params.scope == docs.delivery.scope_id && f.params.milestone == docs.delivery.milestone_id
        ]
        on_fail = "fix_required"
      }
      expect "tests" {
        when    = var.test_command != ""
        command = var.test_command
        results = var.test_results
        on_fail = "fix_required"
      }
      expect "files" {
        description = "besides tests, only the tasks' files have changed"
        changes {
          within = [
            for f in all.tasks : [
              for t in f.doc.tasks : [t.owned_paths, try(t.allowed_paths, [])]
              if !contains(["done", "archived"], try(t.status, ""))
            ] if f.params.scope == docs.delivery.scope_id && f.params.milestone == docs.delivery.milestone_id
          ]
          min_files = 1
        }
      }
      route_back = { fix_required = "qa", plan_gap = "plan" }
    }
  }

  step "review" {
    skill        = "orchestrate-team"
    agent        = "team-reviewer"
    instructions = <<-TEXT
      Have it review the whole change against the milestone's tasks and acceptance statements, and record its answer in
      `review.yaml`. For a blocker or a major finding, run `kit flow back fix_required`. Once none is open, set the
      milestone's status to `completed`, and then run `kit flow next`. Commit when the run is complete.
    TEXT
    gate {
      expect "review" {
        artifact = "review"
        covers   = "tree"
      }
      route_back = { fix_required = "qa", plan_gap = "plan", default = "qa" }
    }
  }
}
