qa_report: (fill in) The QA report, as .team/scopes/SCOPE/milestones/ID/reviews/ID-qa.md
skipped_checks: [] # each with its reason; they go in the commit message too
