items:
  - slice: first-slice
    ref: (fill in) The item's URL or key, or its path in docs/backlog/
