version: 2
project_name: basislab
before:
  hooks:
    - sh .ci/licences
builds:
  - env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
archives:
  - files: [LICENSE, NOTICES.md, README.md, CHANGELOG.md, docs/*, licences/**/*]
    format_overrides:
      - goos: windows
        formats: [zip]
snapshot:
  version_template: snapshot
