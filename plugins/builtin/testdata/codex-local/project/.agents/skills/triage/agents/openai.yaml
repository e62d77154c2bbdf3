interface:
  display_name: "triage"
  short_description: "Sort a bug report"
