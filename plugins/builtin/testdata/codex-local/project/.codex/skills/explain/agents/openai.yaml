interface:
  display_name: "explain"
  short_description: "Explain some code"
policy:
  allow_implicit_invocation: false
