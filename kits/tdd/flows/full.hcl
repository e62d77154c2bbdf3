flow "full" {
  description = "Specify, test, build and audit a large change"
  exports     = ["suite-passes", "red", "as-built", "logged"]

  # Where kit knows no tests by name, a suite that fails already would make the red gate meaningless.
  step "baseline" {
    instructions = "Change nothing yet. If this gate fails, tell the user: that must be fixed or accepted first."
    gate {
      expect "suite-passes" {
        command = var.test_command
        results = var.test_results
        lasting = false
      }
    }
  }

  step "impact" {
    agent        = "tdd-analyst"
    instructions = "Have it find what the goal affects. It writes nothing: record its answer yourself, and show that to the user."
    gate {
      expect "change-set" { artifact = "change-set" }
      expect "scope-approved" { approval = "Is this the right change set?" }
    }
  }

  step "specify" {
    skill = "tdd-spec"
    agent = "tdd-architect"
    gate {
      # The last step rewrites the specs to say what was built. The criteria stay as they were approved.
      expect "specs" {
        artifact = "spec"
        lasting  = false
      }
      expect "criteria" { artifact = "criteria" }
      expect "specs-approved" { approval = "Do these specs describe what you want?" }
      route_back = { scope_gap = "impact" }
    }
  }

  step "red" {
    skill = "red-green"
    agent = "tdd-builder"
    gate {
      expect "red" {
        command = var.test_command
        results = var.test_results
        fails   = true
      }
    }
  }

  step "implement" {
    skill        = "red-green"
    agent        = "tdd-builder"
    instructions = <<-TEXT
      Make the failing tests pass. If the user wants another agent to write the code, commit the specs and the tests,
      and run `kit flow relay --to claude-code|codex-local|gemini` with one of those names. Review what it wrote.
    TEXT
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
      expect "files" {
        changes { within = docs.change-set.nodes[*].files }
      }
      expect "ready-for-audit" { approval = "The tests pass. Go on to the audit?" }
      route_back   = { still_red = "implement", spec_gap = "specify", scope_gap = "impact" }
      max_attempts = 10
    }
  }

  step "audit" {
    agent        = "tdd-reviewer"
    instructions = <<-TEXT
      Give it the run's `criteria.yaml`, and record its answer yourself. Change no code. The user decides on each gap:
      mark it `accepted`, or run `kit flow back audit_gap` (`spec_gap` if the spec is at fault).
    TEXT
    gate {
      expect "audit" {
        artifact = "audit"
        covers   = "tree"
      }
      expect "audit-accepted" { approval = "Do you accept the audit, with the gaps that it lists?" }
      route_back   = { audit_gap = "implement", spec_gap = "specify", default = "implement" }
      max_attempts = 3
    }
  }

  step "finalize" {
    agent        = "tdd-closer"
    instructions = <<-TEXT
      Create the log entry, and give the agent its path and the change set. Each spec of the change set must end up
      describing the code as it is, with `status: as-built`. Commit when the run is complete.
    TEXT
    gate {
      expect "as-built" { artifact = "spec" }
      expect "logged" { artifact = "log" }
    }
  }
}
