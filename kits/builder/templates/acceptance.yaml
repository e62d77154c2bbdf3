criteria:
  - id: C1
    status: not_verified # or pass, fail
    evidence: (fill in) The command that you ran, and what it printed
