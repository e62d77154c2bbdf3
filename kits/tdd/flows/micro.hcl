flow "micro" {
  description = "Make a one-file change, test first"

  step "specify" {
    description  = "For a change that outgrows one file or 50 lines"
    when         = contains(run.routes, "outgrown")
    instructions = <<-TEXT
      The change is too large to go without the user's approval. Keep the work. Run `kit runtime new tdd.criteria`, and write
      what the change must do. Give each criterion the command that runs its test.
    TEXT
    gate {
      expect "criteria" { artifact = "criteria" }
      expect "specs-approved" { approval = "The change has outgrown the micro tier. Do these criteria and their checks describe what you want?" }
    }
  }

  # This step is not borrowed, since `outgrown` lifts the bounds and so must lead to the approval from here too.
  step "red" {
    skill = "red-green"
    gate {
      expect "red" {
        command = var.test_command
        results = var.test_results
        fails   = true
      }
      route_back = { outgrown = "specify" }
    }
  }

  step "implement" {
    skill = "red-green"
    gate {
      expect "green" {
        command = var.test_command
        results = var.test_results
        on_fail = "still_red"
      }
      expect "checks" {
        when        = contains(run.routes, "outgrown") || contains(run.routes, "specify")
        description = "the check of each criterion passes"
        commands    = [for c in docs.criteria.criteria : c.check if can(c.check)]
        on_fail     = "still_red"
      }
      expect "by-hand" {
        when  = anytrue(flatten([for f in all.criteria : [for c in f.doc.criteria : can(c.by_hand)] if f.params.run == run.id]))
        claim = "Each criterion with by_hand was tried as it says, and holds"
      }
      expect "small" {
        when    = !contains(run.routes, "outgrown")
        on_fail = "outgrown"
        changes {
          max_files = 1
          max_lines = 50
          except    = ["**/{README,Readme,readme,CHANGELOG,Changelog,changelog,CHANGES,HISTORY}{,*.{md,rst,txt,adoc}}", "**/{changelog.d,.changeset,newsfragments}/*"]
        }
      }
      expect "files" {
        when = contains(run.routes, "outgrown")
        changes {
          max_files = 3
          except    = ["**/{README,Readme,readme,CHANGELOG,Changelog,changelog,CHANGES,HISTORY}{,*.{md,rst,txt,adoc}}", "**/{changelog.d,.changeset,newsfragments}/*"]
        }
      }
      route_back   = { still_red = "implement", outgrown = "specify" }
      max_attempts = 10
    }
  }
}
