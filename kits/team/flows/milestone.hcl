flow "milestone" {
  description = "Take an agent team through one milestone"

  step "plan" {
    skill        = "build-team"
    instructions = "Split the next milestone into tasks that one agent can finish alone, and set it to `active`."
    gate {
      expect "index" { artifact = "index" }
      expect "scope" { artifact = "scope" }
      expect "milestones" { artifact = "milestones" }
      # Agents and tasks come and go as the work proceeds, so the approval binds neither. The next gate checks both.
      expect "roster" {
        artifact = "roster"
        lasting  = false
      }
      expect "tasks" {
        artifact = "tasks"
        lasting  = false
      }
      expect "go-ahead" { approval = "Are these the right tasks for this milestone?" }
    }
  }

  step "build" {
    skill        = "orchestrate-team"
    instructions = "Take each task to `qa_ready`. Then name the milestone in the file that `kit runtime new team.delivery` writes."
    gate {
      expect "assignments" { artifact = "tasks" }
      expect "agents" { artifact = "roster" }
      expect "issues" { artifact = "issues" }
      expect "delivered" { artifact = "delivery" }
      route_back = { plan_gap = "plan" }
    }
  }

  step "qa" {
    skill        = "orchestrate-team"
    instructions = <<-TEXT
      Have `team-qa` check the milestone. If it fails, log the issues and run `kit flow back fix_required`. If it passes,
      run `kit runtime new team.checkpoint` and name its report there. Then set each task to `done`, with its
      `review_status` and `qa_status`, and the milestone to `completed`. Commit when the run is complete.
    TEXT
    gate {
      expect "qa-gate" {
        description = "each command of the milestone's qa_gate passes"
        commands = [
          for f in all.milestones : [
            for m in f.doc.milestones : m.qa_gate if m.milestone_id == docs.delivery.milestone_id
          ] if f.params.scope == docs.delivery.scope_id
        ]
      }
      expect "completed" { artifact = "milestones" }
      expect "checkpoint" { artifact = "checkpoint" }
      route_back   = { fix_required = "build", plan_gap = "plan", default = "build" }
      max_attempts = 3
    }
  }
}
