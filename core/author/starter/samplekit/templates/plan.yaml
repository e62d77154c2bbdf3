goal: ""
steps: []
