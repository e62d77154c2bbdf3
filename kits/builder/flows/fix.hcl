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
    role  = "delegate-implementation"
    gate {
      expect "green" {
        command = var.test_command
        results = var.test_results
        on_fail = "implementation_defect"
      }
      expect "cause" { claim = "The cause is known, and fixed wherever it occurs" }
      route_back   = { implementation_defect = "repair" }
      max_attempts = 3
    }
  }
}
