# decisions: ["What you chose where there was a choice, and why"]
# out_of_scope: ["What this change leaves alone"]
criteria:
  - id: C1
    statement: (fill in) A behaviour that can be observed
    check: (fill in) A command that passes only once this holds. kit runs it
    # by_hand: in place of check, where no command can show it
tasks:
  - id: T1
    summary: (fill in) What to change
    files: ["(fill in) a path"]
    covers: [C1]
    # role: delegate-mechanical, delegate-implementation or delegate-design
