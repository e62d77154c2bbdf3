checked: (fill in) What was read and run, and by which agent
findings: []
# - severity: major # blocker, major or minor
#   place: src/report.go:42
#   problem: An empty report is written without its header
#   status: open # or fixed
