version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - gosec
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    gosec:
      excludes:
        - G115 # conversions between sizes, bounded by the table limits
  exclusions:
    paths: [node_modules]
    rules:
      - path: _test\.go # seeded generators, and the tests' own files and processes
        linters: [gosec]
        text: "G(204|302|304|404|702|703)"
formatters:
  enable: [gofmt]
