criteria:
  - id: V1
    node: ExampleNode
    verify: (fill in) The text of one VERIFY line of that node's spec
