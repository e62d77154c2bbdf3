flow "light" {
  description = "Specify and build a change of up to three files, test first"

  step "baseline" { uses_flow = "tdd.full" }

  step "specify" {
    skill        = "tdd-spec"
    instructions = "Record what will change with `kit runtime new tdd.change-set`, then write or reuse its spec."
    gate {
      expect "change-set" { artifact = "change-set" }
      # The last step rewrites the specs to say what was built. The criteria stay as they were approved.
      expect "specs" {
        artifact = "spec"
        lasting  = false
      }
      expect "criteria" { artifact = "criteria" }
      expect "specs-approved" { approval = "Do the change set and its spec describe what you want?" }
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
      expect "files" {
        changes {
          within    = docs.change-set.nodes[*].files
          max_files = 3
        }
      }
      route_back   = { still_red = "implement", spec_gap = "specify" }
      max_attempts = 10
    }
  }

  step "finalize" { uses_flow = "tdd.full" }
}
