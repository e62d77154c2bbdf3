risk: low # or medium, high
could_break: (fill in) What might stop working
nodes:
  - id: ExampleNode # a capability, in PascalCase
    summary: (fill in) What it will do
    files: ["(fill in) a path"]
    depends_on: [] # ids of nodes above this one
