guidelines:
  - id: G1
    text: (fill in) What each change must keep to
    level: blocking # or advisory, which is reported and holds nothing up
    # check: a command that kit runs. Without one, the review audits the guideline
