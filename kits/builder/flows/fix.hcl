flow "fix" {
  description = "Fix a bug, with a test that fails first"

  step "reproduce" {
    skill = "fix-bug"
    gate {
      expect "red" {
        command = var.test_command
        results = var.test_results
        fails   = true
      }
    }
  }

  step "repair" {
    skill = "fix-bug"
    gate {
      expect "green" {
        command = var.test_command
        results = var.test_results
        on_fail = "implementation_defect"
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
      # The note is the reviewer's account of the cause.
      expect "cause" { claim = "The cause is known, and fixed wherever it occurs" }
      route_back   = { implementation_defect = "repair", ci_failure = "repair" }
      max_attempts = 3
    }
  }

  step "review" {
    description = "After a failure in CI, or where a guideline needs an audit"
    when        = contains(run.routes, "ci_failure") || anytrue(flatten([for f in all.guidelines : [for g in f.doc.guidelines : !can(g.check)]]))
    skill       = "review-work"
    agent       = "change-reviewer"
    role        = "delegate-design"
    gate {
      expect "review" {
        artifact = "review"
        covers   = "tree"
      }
      route_back   = { implementation_defect = "repair", default = "repair" }
      max_attempts = 5
    }
  }
}
