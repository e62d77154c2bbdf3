flow "build" {
  description = "Build a feature, from plan to review"

  input "size" {
    description = "small for up to 3 files and 150 lines besides tests and docs, and large for more"
    default     = "small"
    validation {
      condition     = contains(["small", "large"], input.size)
      error_message = "The size is small or large."
    }
  }

  step "design-probe" {
    description = "For a large change"
    when        = input.size == "large" || contains(run.routes, "outgrown")
    skill       = "design-probe"
    role        = "delegate-design"
    gate {
      expect "decisions" { artifact = "probe" }
    }
  }

  step "plan" {
    skill = "plan-work"
    gate {
      expect "plan" { artifact = "plan" }
      expect "go-ahead" { approval = "Is this the right plan?" }
      route_back = { decision_gap = "design-probe" }
    }
  }

  step "execute" {
    skill = "execute-plan"
    gate {
      expect "tests" {
        command = var.test_command
        results = var.test_results
        on_fail = "implementation_defect"
      }
      expect "checks" {
        description = "the check of each criterion passes"
        commands    = [for c in docs.plan.criteria : c.check if can(c.check)]
        on_fail     = "implementation_defect"
      }
      expect "guidelines" {
        description = "the check of each blocking guideline passes"
        when        = anytrue(flatten([for f in all.guidelines : [for g in f.doc.guidelines : can(g.check) && g.level == "blocking"]]))
        commands    = [for g in docs.guidelines.guidelines : g.check if can(g.check) && g.level == "blocking"]
      }
      expect "advice" {
        description = "the check of each advisory guideline passes"
        when        = anytrue(flatten([for f in all.guidelines : [for g in f.doc.guidelines : can(g.check) && g.level == "advisory"]]))
        commands    = [for g in docs.guidelines.guidelines : g.check if can(g.check) && g.level == "advisory"]
        required    = false
      }
      expect "files" {
        description = "besides tests, the run changes only files that the plan lists"
        changes {
          within    = docs.plan.tasks[*].files
          min_files = 1
        }
      }
      expect "small" {
        when    = input.size == "small" && !contains(run.routes, "outgrown")
        on_fail = "outgrown"
        changes {
          max_files = 3
          max_lines = 150
          except    = ["**/*.md", "**/*.rst"]
        }
      }
      # A large change records these in the next step.
      expect "by-hand" {
        when  = input.size == "small" && !contains(run.routes, "outgrown") && anytrue([for c in docs.plan.criteria : can(c.by_hand)])
        claim = "Each criterion with by_hand was tried as the plan says, and holds"
      }
      route_back = {
        implementation_defect = "execute"
        ci_failure            = "execute"
        plan_gap              = "plan"
        decision_gap          = "design-probe"
        outgrown              = "design-probe"
      }
      max_attempts = 6
    }
  }

  step "verify" {
    description = "For a large change with a criterion that no command can show"
    when        = (input.size == "large" || contains(run.routes, "outgrown")) && anytrue([for c in docs.plan.criteria : can(c.by_hand)])
    skill       = "verify-work"
    gate {
      expect "acceptance" {
        artifact = "acceptance"
        covers   = "tree"
      }
      route_back = { missing_evidence = "verify", implementation_defect = "execute", plan_gap = "plan" }
    }
  }

  step "review" {
    description = "For a large change, after a failure in CI, or where a guideline needs an audit"
    when = anytrue([
      input.size == "large", contains(run.routes, "outgrown"), contains(run.routes, "ci_failure"),
      anytrue(flatten([for f in all.guidelines : [for g in f.doc.guidelines : !can(g.check)]])),
    ])
    skill = "review-work"
    agent = "change-reviewer"
    role  = "delegate-design"
    gate {
      expect "review" {
        artifact = "review"
        covers   = "tree"
      }
      route_back   = { implementation_defect = "execute", plan_gap = "plan", default = "execute" }
      max_attempts = 5
    }
  }
}
