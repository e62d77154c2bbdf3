schema "profile" {
  description = "The kinds of technology that a service uses"
  path        = ".readiness/stack-profile.yaml"
  json_schema = "schemas/profile.json"
  template    = "templates/profile.yaml.tmpl"
  placeholder = "(fill in)"

  check "header" {
    for_each = {
      contract        = "GC1"
      type            = "artifact"
      source_agent    = "scout"
      source_workflow = "stack-detection"
      target_agents   = ["atlas", "lens"]
      input_artifacts = []
    }
    condition = jsonencode(try(meta[each.key], null)) == jsonencode(each.value)
    message   = "the header needs ${each.key}: ${jsonencode(each.value)}"
    field     = each.key
  }

  check "created" {
    condition = try(matches("^\\d{4}-\\d\\d-\\d\\d$", meta.created), false)
    message   = "the header needs created: YYYY-MM-DD"
  }

  check "no-paths" {
    for_each = doc.stack_profile
    condition = !anytrue([for s in strings(each.value) : matches(join("|", [
      "(^|[\\s(`])(\\.{0,2}|~)/[\\w.]",
      "\\w\\\\\\w|[A-Z]:\\\\",
      "(^|[\\s(`])(\\.\\w+|src|lib|cmd|app|apps|internal|pkg|config|deploy|infra|services)/",
      "\\w/(\\s|$)",
      "\\w\\.(ya?ml|json|toml|xml|lock|mod|txt|tf|go|py|rb|rs|java|cs|csproj|ts|sh)\\b",
      "/[a-z_-]+\\.js\\b",
    ]), s)])
    message = "${each.key} holds a path"
    fix     = "Name the kind of technology, and no more."
  }

  check "no-versions" {
    for_each = doc.stack_profile
    condition = !anytrue([for s in strings(each.value) : matches(join("|", [
      "\\d\\.(\\d|x\\b)|\\bv\\d+\\b|@\\d",
      "(?i:\\b(java|jdk|node|node\\.js|python|go|ruby|php|net|rails|django|react|angular|vue|boot|postgres|postgresql) \\d)",
    ]), s)])
    message = "${each.key} holds a version number"
    fix     = "Name the kind of technology, and no more."
  }

  check "no-dependencies" {
    for_each = doc.stack_profile
    condition = !anytrue([for s in strings(each.value) : matches(join("|", [
      "(?i:\\d+ (\\w+ )?(dependenc|packages|librar))",
      "@[\\w-]+/[\\w-]+|\\w\\.(com|org|io)/\\w",
    ]), s)])
    message = "${each.key} counts or names dependencies"
    fix     = "Name the kind of technology, and no more."
  }

  check "no-code" {
    for_each  = doc.stack_profile
    condition = !anytrue([for s in strings(each.value) : matches("```|(?m)[{};]\\s*\\n\\s+\\S|\\)\\s*(\\{|=>)", s)])
    message   = "this looks like code or the contents of a file"
    fix       = "Describe it in words."
  }

  check "no-secrets" {
    for_each  = doc.stack_profile
    condition = !anytrue([for s in strings(each.value) : matches(var.secret_pattern, s)])
    message   = "this looks like a secret"
    fix       = "Remove it, and replace the secret if it is real."
  }
}
