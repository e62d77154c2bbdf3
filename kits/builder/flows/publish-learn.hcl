flow "publish-learn" {
  description = "Publish a finished change and keep what it taught"
  exports     = ["pull-request-opened", "ci-merge-readiness", "decision-evidence", "learning-evidence"]

  step "pr-open" {
    skill = "publish-work"
    gate {
      expect "pull-request-opened" { claim = "The change is committed and offered for merging" }
    }
  }

  step "merge-ready-ci" {
    skill = "publish-work"
    gate {
      expect "ci-merge-readiness" { claim = "CI passed on that commit, or the project has no CI" }
    }
  }

  step "learn" {
    skill = "learning-review"
    gate {
      expect "decision-evidence" { claim = "Each decision that binds later work is recorded, or there is none" }
      expect "learning-evidence" { claim = "Each lesson is captured, or there is none" }
    }
  }
}
