version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - gosec
    - lll
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    funlen:
      lines: 60
      statements: 40
    gocognit:
      min-complexity: 20
    lll:
      line-length: 130
      tab-width: 4
    gosec:
      excludes:
        - G115 # conversions between sizes, bounded by the table limits
  exclusions:
    paths: [node_modules]
    rules:
      - linters: [lll] # a struct tag cannot be broken over lines
        source: '`[a-z]+:".*"`'
      - path: _test\.go # seeded generators, and the tests' own files and processes
        linters: [gosec]
        text: "G(204|302|304|404|702|703)"
formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
