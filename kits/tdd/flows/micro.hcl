flow "micro" {
  description = "Make and log a one-file change, test first"

  step "red" { uses_flow = "tdd.full" }

  step "implement" {
    skill        = "red-green"
    instructions = "Make the test pass, then run `kit runtime new tdd.log` and fill it in."
    gate {
      expect "green" {
        command = var.test_command
        results = var.test_results
        on_fail = "still_red"
      }
      expect "files" {
        changes { max_files = 1 }
      }
      expect "logged" { artifact = "log" }
      route_back   = { still_red = "implement" }
      max_attempts = 10
    }
  }
}
