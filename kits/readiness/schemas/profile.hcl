schema "profile" {
  description = "The kinds of technology that a service uses"
  path        = ".readiness/stack-profile.yaml"
  json_schema = "schemas/profile.json"
  template    = "templates/profile.yaml.tmpl"
  placeholder = "(fill in)"

  check "no-paths" {
    for_each = { for name, value in doc.stack_profile : name => regexall(join("|", [
      "(?:^|[\\s(`])(?:\\.{0,2}|~)/[\\w.]\\S*",
      "\\w+\\\\\\w+|[A-Z]:\\\\",
      "(?:^|[\\s(`])(?:\\.\\w+|src|lib|cmd|app|apps|internal|pkg|config|deploy|infra|services)/\\S*",
      "\\w+/(?:\\s|$)",
      "[\\w-]+\\.(?:ya?ml|json|toml|xml|lock|mod|txt|tf|go|py|rb|rs|java|cs|csproj|ts|sh)\\b",
      "/[a-z_-]+\\.js\\b",
    ]), join("\n", strings(value))) }
    condition = length(each.value) == 0
    message   = "\"${trimspace(each.value[0])}\" looks like a path"
    fix       = "Name the kind of technology, and no more."
    field     = "stack_profile.${each.key}"
  }

  check "no-versions" {
    for_each = { for name, value in doc.stack_profile : name => regexall(join("|", [
      "\\d+\\.(?:\\d+|x\\b)|\\bv\\d+\\b|@\\d+",
      "(?i:\\b(?:java|jdk|kotlin|scala|node|node\\.js|typescript|python|go|rust|ruby|php|swift|net) \\d+)",
      "(?i:\\b(?:rails|django|laravel|express|next\\.js|react|angular|vue|boot|postgres|postgresql|mysql|redis) \\d+)",
    ]), join("\n", strings(value))) }
    condition = length(each.value) == 0
    message   = "\"${trimspace(each.value[0])}\" looks like a version number"
    fix       = "Name the kind of technology, and no more."
    field     = "stack_profile.${each.key}"
  }

  check "no-dependencies" {
    for_each = { for name, value in doc.stack_profile : name => regexall(join("|", [
      "(?i:\\d+ (?:\\w+ )?(?:dependenc|packages|librar)\\w*)",
      "@[\\w-]+/[\\w-]+|\\w+\\.(?:com|org)/\\S+",
    ]), join("\n", strings(value))) }
    condition = length(each.value) == 0
    message   = "\"${trimspace(each.value[0])}\" looks like a count or a name of dependencies"
    fix       = "Name the kind of technology, and no more."
    field     = "stack_profile.${each.key}"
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
