flow "build" {
  description = "Build one work item, from plan to pull request"

  step "pull-work" {
    skill = "pull-work"
    gate {
      expect "selected-work" { artifact = "brief" }
    }
  }

  step "design-probe" {
    skill = "design-probe"
    role  = "delegate-design"
    gate {
      expect "decisions" { artifact = "probe" }
    }
  }

  step "plan" {
    skill = "plan-work"
    role  = "delegate-design"
    gate {
      expect "plan" { artifact = "plan" }
      expect "go-ahead" { approval = "Is this the right plan?" }
      route_back = { decision_gap = "design-probe" }
    }
  }

  step "execute" {
    skill = "execute-plan"
    role  = "delegate-implementation"
    gate {
      expect "files" {
        changes {
          within    = docs.plan.tasks[*].files
          min_files = 1
        }
      }
      expect "scope" { claim = "Every task is done, and each changed file is accounted for" }
      route_back = { plan_gap = "plan", decision_gap = "design-probe" }
    }
  }

  step "verify" {
    skill = "verify-work"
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
      expect "acceptance" {
        artifact = "acceptance"
        covers   = "tree"
      }
      expect "policy" {
        claim    = "No standing directive or recorded decision is broken"
        required = false
      }
      route_back = {
        missing_evidence      = "verify"
        implementation_defect = "execute"
        plan_gap              = "plan"
        decision_gap          = "design-probe"
        default               = "verify"
      }
      max_attempts = 3
    }
  }

  step "merge-ready" {
    skill = "review-work"
    role  = "delegate-design"
    gate {
      expect "review" {
        artifact = "review"
        covers   = "tree"
      }
      # Nothing is published that changed since it was tested. An unchanged tree reuses the pass.
      expect "still-passing" {
        command = var.test_command
        results = var.test_results
        on_fail = "implementation_defect"
        lasting = false
      }
      route_back = {
        missing_evidence      = "verify"
        implementation_defect = "execute"
        plan_gap              = "plan"
        decision_gap          = "design-probe"
        default               = "verify"
      }
      max_attempts = 3
    }
  }

  step "pr-open" { uses_flow = "builder.publish-learn" }
  step "merge-ready-ci" { uses_flow = "builder.publish-learn" }
  step "learn" { uses_flow = "builder.publish-learn" }
}
