slices:
  - id: first-slice
    outcome: (fill in) What the user can do once this ships
    acceptance:
      - (fill in) A behaviour that can be observed
    after: [] # ids of slices above this one
