completion: 0 # percent of the criteria that are met, rounded down
criteria:
  - id: V1
    status: gap # met, gap, or accepted: a gap that the user lets stand
    evidence: (fill in) The code and the test, each as path:line, or what is missing
concerns: [] # on security and integration
