flow "hygiene" {
  description = "Tidy the project's decisions, glossary and learnings"

  step "records" {
    instructions = "Run `kit runtime generate`, then `kit runtime check`, and correct each file that it names."
    gate {
      expect "index" { command = ["kit", "runtime", "generate", "--check"] }
      expect "valid" { command = ["kit", "runtime", "check"] }
    }
  }

  step "health" {
    skill        = "record-decision"
    instructions = <<-TEXT
      Run `kit knowledge health`. Repair each broken link. Read each pair of likely duplicates: if both are about one
      subject, move what is still true into one and leave a tombstone in the other. Then run `kit runtime generate`.
    TEXT
    gate {
      expect "healthy" { command = ["kit", "knowledge", "health"] }
    }
  }

  step "freshness" {
    instructions = <<-TEXT
      Compare the current decisions with the code, oldest first. Show the user each one that is no longer true, and
      revise it only with their agreement.
    TEXT
    gate {
      expect "reviewed" { approval = "Do the records now say what the project has decided?" }
    }
  }
}
