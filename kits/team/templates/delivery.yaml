scope_id: (fill in)
milestone_id: (fill in)
