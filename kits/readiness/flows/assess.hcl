flow "assess" {
  description = "Assess a service's production readiness from start to end"

  step "detect" {
    skill = "readiness-detect"
    gate {
      expect "profile" { artifact = "profile" }
      expect "confirmed" { approval = "Is this your stack?" }
    }
  }

  step "model" {
    skill = "readiness-model"
    gate {
      expect "capabilities" { artifact = "capabilities" }
      route_back = { stack_changed = "detect" }
    }
  }

  step "analyze" {
    skill = "readiness-analyze"
    gate {
      expect "findings" { artifact = "findings" }
      # The file outlives a run, so being valid does not show that it is new.
      expect "fresh" { claim = "The findings come from a search of the project as it is now" }
      route_back = { model_amended = "model" }
    }
  }

  step "review" {
    skill = "readiness-review"
    gate {
      expect "feedback" { artifact = "feedback" }
      expect "feedback-applied" { artifact = "capabilities" }
      expect "reviewed" { approval = "Do the model and the findings fit your service?" }
      route_back   = { model_amended = "model", finding_disputed = "analyze", stack_changed = "detect" }
      max_attempts = 5
    }
  }

  step "delta" {
    skill = "readiness-delta"
    gate {
      expect "report" { command = ["kit", "runtime", "generate", "--check"] }
    }
  }
}
