checked: (fill in) What the reviewer read and tried, and how each acceptance statement fared
findings: []
# - severity: major # blocker, major or minor. Only a minor one may stay open
#   status: open # or fixed
#   place: src/report.go:42
#   problem: An empty report has no header
