version: v2
modules:
  - path: schemas
lint:
  use: [STANDARD]
breaking:
  use: [FILE]
