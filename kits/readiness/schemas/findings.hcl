# In files from version 1.0 of this kit, present has bare ids, and the capabilities are under gyre_manifest.
schema "findings" {
  description = "The capabilities that the project has and lacks, with the evidence"
  path        = ".readiness/findings.yaml"
  json_schema = "schemas/findings.json"
  template    = "templates/findings.yaml.tmpl"
  placeholder = "(fill in)"
  report      = [for f in doc.findings : "${f.severity}, ${f.capability_ref}: ${f.description}"]

  check "judged-once" {
    for_each  = duplicates(concat([for p in doc.present : try(p.capability_ref, p)], doc.findings[*].capability_ref))
    condition = false
    message   = "${each.value} is listed twice"
    field     = "findings"
  }

  # Final, like the next: a new list of capabilities is ahead of the findings until the next analysis.
  check "in-model" {
    for_each = concat([for p in doc.present : try(p.capability_ref, p)], doc.findings[*].capability_ref)
    condition = contains(
      flatten([for m in docs.capabilities : [for c in try(m.capabilities, m.gyre_manifest.capabilities) : c.id if !try(c.removed, false)]]),
      each.value,
    )
    message = "${each.value} is not among the capabilities, or was removed from them"
    field   = "findings"
    final   = true
  }

  check "every-capability" {
    for_each  = flatten([for m in docs.capabilities : [for c in try(m.capabilities, m.gyre_manifest.capabilities) : c.id if !try(c.removed, false)]])
    condition = contains(concat([for p in doc.present : try(p.capability_ref, p)], doc.findings[*].capability_ref), each.value)
    message   = "${each.value} is neither present nor a finding"
    final     = true
  }

  check "compound-of-findings" {
    for_each  = doc.compounds
    condition = alltrue([for id in each.value.capability_refs : contains(doc.findings[*].capability_ref, id)])
    message   = "a compound names a capability that is not a finding"
  }

  check "compound-spans-categories" {
    for_each = doc.compounds
    condition = length(distinct(flatten([
      for m in docs.capabilities : [for c in try(m.capabilities, m.gyre_manifest.capabilities) : c.category if contains(each.value.capability_refs, c.id)]
    ]))) > 1
    message = "a compound must join gaps of different categories"
    field   = "capability_refs"
    final   = true
  }

  # The checks of evidence are final, so that a committed file stays valid when the code moves on.
  check "present-is-cited" {
    for_each  = doc.present
    condition = can(each.value.seen_at)
    message   = "${try(each.value.capability_ref, each.value)} is called present, and no line of the project is cited"
    fix       = "Write it as { capability_ref: ID, seen_at: [{ file: PATH, line: NUMBER, text: WORDS }] }, or make it a finding."
    final     = true
  }

  check "gap-has-evidence" {
    for_each  = doc.findings
    condition = can(each.value.not_found) || can(each.value.missing_files) || can(each.value.seen_at)
    message   = "${each.value.capability_ref} has no evidence that kit can check"
    fix       = "Add not_found: { words: [WORD], in: [PATH] }, missing_files: [PATH], or seen_at for a line that falls short."
    field     = "capability_ref"
    final     = true
  }

  check "cited-file" {
    for_each  = flatten([for entry in concat(doc.present, doc.findings) : try(entry.seen_at, [])])
    condition = linecount(each.value.file) > 0
    message   = "${each.value.file} is not a file with text in this project"
    fix       = "Give the path from the project's root."
    final     = true
  }

  check "cited-line" {
    for_each  = flatten([for entry in concat(doc.present, doc.findings) : try(entry.seen_at, [])])
    condition = linecount(each.value.file) == 0 || linecontains(each.value.file, each.value.line, each.value.text)
    message = (each.value.line > linecount(each.value.file)
      ? "${each.value.file} ends at line ${linecount(each.value.file)}, before line ${each.value.line}"
      : "line ${each.value.line} of ${each.value.file} does not have \"${each.value.text}\""
    )
    fix = (findtext(each.value.file, each.value.text) == ""
      ? "The file has this text nowhere. Read it again, and cite what it says."
      : "The text first occurs at ${findtext(each.value.file, each.value.text)}."
    )
    field = "line"
    final = true
  }

  check "cites-the-project" {
    for_each  = flatten([for entry in concat(doc.present, doc.findings) : try(entry.seen_at, [])])
    condition = !matches("(?i)(^|/)\\.(readiness|kit|git)/", each.value.file)
    message   = "${each.value.file} is not part of the service"
    fix       = "Cite its code, its configuration or its deployment files."
  }

  check "searched-place" {
    for_each  = flatten([for f in doc.findings : try(f.not_found.in, [])])
    condition = fileexists(each.value)
    message   = "${each.value} is not a file or a folder within this project, so it was not searched"
    fix       = "Name files and folders below the project's root. One that ought to exist goes under missing_files."
    final     = true
  }

  check "not-found" {
    for_each = [for f in doc.findings : f.not_found if can(f.not_found)]
    condition = alltrue(flatten([
      for place in each.value.in : [for word in each.value.words : findtext(place, word) == ""]
    ]))
    message = "the project has what was said to be absent: ${join(", ", flatten([
      for place in each.value.in : [
        for word in each.value.words : "\"${word}\" at ${findtext(place, word)}" if findtext(place, word) != ""
      ]
    ]))}"
    fix   = "Read that line. If it provides the capability, move that to present. If it falls short, cite it under seen_at in place of the word. If it is about something else, make the word more exact."
    field = "words"
    final = true
  }

  check "missing-file" {
    for_each  = flatten([for f in doc.findings : try(f.missing_files, [])])
    condition = !fileexists(each.value)
    message   = "${each.value} is called missing, and it exists"
    fix       = "Read it, and cite it under seen_at."
    final     = true
  }

  # A glob or a path outside the project never exists, so calling it missing would prove nothing.
  check "plain-path" {
    for_each  = flatten([for f in doc.findings : try(f.missing_files, [])])
    condition = !matches("[*?\\\\:]|^[/~]|^\\.?/?$|(^|/)\\.\\.(/|$)", each.value)
    message   = "${each.value} is not a plain path from the project's root"
    fix       = "Name one file or folder, such as .github/workflows."
  }

  check "no-code" {
    for_each  = doc.findings
    condition = !anytrue([for s in [each.value.description, try(each.value.evidence, "")] : matches("```|(?m)[{};]\\s*\\n\\s+\\S|\\)\\s*(\\{|=>)", s)])
    message   = "this looks like code or the contents of a file"
    fix       = "Describe it in words."
  }

  check "no-secrets" {
    for_each  = doc
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}

schema "previous" {
  description = "The findings of the assessment before"
  path        = ".readiness/previous-findings.yaml"
  json_schema = "schemas/findings.json"
}

generate "delta" {
  description = "What changed between two analyses"
  path        = ".readiness/delta.md"
  template    = "templates/delta.md.tmpl"
}
