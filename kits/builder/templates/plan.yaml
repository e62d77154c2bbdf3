criteria:
  - id: C1
    statement: (fill in) A behaviour that can be observed
    check: (fill in) The test or command that will show it
tasks:
  - id: T1
    summary: (fill in) What to change
    files: ["(fill in) a path"]
    covers: [C1]
    # role: delegate-mechanical, delegate-implementation or delegate-design
