flow "change" {
  description = "Plan a change, make it, and prove it with the tests"

  step "plan" {
    instructions = "Write down the goal and the steps."
    gate {
      expect "plan" { artifact = "plan" }
    }
  }

  step "make" { instructions = "Make the change." }

  step "prove" {
    skill = "samplekit-review"
    gate {
      expect "tests" {
        command = var.test_command
        on_fail = "defect"
      }
      route_back = { defect = "make" }
    }
  }
}
