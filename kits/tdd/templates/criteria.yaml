criteria:
  - id: V1
    verify: (fill in) An input, and the result that it must give
    check: (fill in) A shell command that runs the test of this criterion. kit runs it
    # by_hand: in place of check, how a person can see it, if no command can
    # node: in the full tier, the node whose spec has this VERIFY line
