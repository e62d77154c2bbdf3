# severity: blocker, critical, major, minor, nit
# status: open, fixed, waived, deferred, reopened, archived
issues: []
# - id: M01-I001
#   task: M01-T001
#   severity: major
#   required: true # a major issue that must be settled before the next milestone
#   status: open
#   owner: implementer
#   loc: src/report.go:42
#   title: An empty report has no header
#   expected: The header is always written
#   fix_task: null
