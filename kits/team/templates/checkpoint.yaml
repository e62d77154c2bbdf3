qa_report: (fill in) The path of the QA report
skipped_checks: [] # each with its reason; they go in the commit message too
