flow "light" {
  description = "Agree on criteria for a change of up to three files, and build it test first"

  step "specify" {
    instructions = <<-TEXT
      Run `kit runtime new tdd.criteria`, and write what the change must do. Give each criterion the command that will run
      its test. If a spec in `docs/tdd/specs/` covers the area, keep it true. Write no test or code before the user approves.
    TEXT
    gate {
      # Where kit knows no tests by name, a suite that fails already would make the red gate meaningless.
      # A run that comes back to this step has its failing tests by then.
      expect "suite-passes" {
        when    = length(run.routes) == 0
        command = var.test_command
        results = var.test_results
        lasting = false
      }
      expect "criteria" { artifact = "criteria" }
      expect "specs-approved" { approval = "Do these criteria and their checks describe what you want?" }
    }
  }

  step "red" { uses_flow = "tdd.full" }

  step "implement" {
    skill = "red-green"
    gate {
      expect "green" {
        command = var.test_command
        results = var.test_results
        on_fail = "still_red"
      }
      expect "checks" {
        description = "the check of each criterion passes"
        commands    = [for c in docs.criteria.criteria : c.check if can(c.check)]
        on_fail     = "still_red"
      }
      expect "by-hand" {
        when  = anytrue([for c in docs.criteria.criteria : can(c.by_hand)])
        claim = "Each criterion with by_hand was tried as it says, and holds"
      }
      expect "files" {
        changes { max_files = 3 }
      }
      route_back   = { still_red = "implement", spec_gap = "specify" }
      max_attempts = 10
    }
  }
}
