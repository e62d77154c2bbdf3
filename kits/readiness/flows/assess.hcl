flow "assess" {
  description = "Assess a service's production readiness from start to end"

  step "model" {
    skill        = "readiness-model"
    instructions = <<-TEXT
      If `.readiness/findings.yaml` is from an earlier assessment, move it to `.readiness/previous-findings.yaml`. Run
      `kit runtime new readiness` once: it starts each file that is missing. Describe the stack as the skill
      `readiness-detect` says, and then list what it needs. In a run, `kit flow next` does the skills' checks.
    TEXT
    gate {
      expect "profile" { artifact = "profile" }
      expect "capabilities" { artifact = "capabilities" }
    }
  }

  step "analyze" {
    skill = "readiness-analyze"
    gate {
      expect "findings" {
        artifact = "findings"
        covers   = "tree"
      }
      route_back = { model_amended = "model", stack_changed = "model" }
    }
  }

  step "review" {
    skill = "readiness-review"
    gate {
      # An approval is bound to the files of its own step, and the user's feedback may change any of them.
      expect "reviewed-profile" { artifact = "profile" }
      expect "reviewed-capabilities" { artifact = "capabilities" }
      expect "reviewed-findings" { artifact = "findings" }
      expect "feedback" { artifact = "feedback" }
      expect "report" { command = ["kit", "runtime", "generate", "--check"] }
      expect "reviewed" { approval = "Do the stack, the capabilities and the findings fit your service?" }
      route_back   = { model_amended = "model", finding_disputed = "analyze", stack_changed = "model" }
      max_attempts = 5
    }
  }
}
