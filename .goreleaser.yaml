# `make release` builds all of this into dist/, and publishes nothing.
version: 2
project_name: errand

before:
  hooks:
    - sh -c 'mkdir -p bin/completions && for shell in bash zsh fish; do CGO_ENABLED=0 go run -trimpath ./cmd/errand completion $shell >bin/completions/errand.$shell || exit; done'

builds:
  - main: ./cmd/errand
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ignore:
      - {goos: windows, goarch: arm64}
    flags: [-trimpath]
    ldflags: ['-s -w -X github.com/errand/errand/internal/cli.release=v{{ .Version }}']
    mod_timestamp: '{{ .CommitTimestamp }}'

archives:
  - format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - skills
      - {src: bin/completions/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: The Errand authors <errand@example.invalid>
    description: Runs an AI agent's GUI subtasks and verifies the result
    license: MIT
    section: utils
    # Without chromium-sandbox, Chromium starts for an ordinary user only where they may make user namespaces.
    recommends: [chromium | google-chrome-stable | microsoft-edge-stable, chromium-sandbox]
    suggests: [at-spi2-core]
    contents:
      - {src: bin/completions/errand.bash, dst: /usr/share/bash-completion/completions/errand}
      - {src: bin/completions/errand.zsh, dst: /usr/share/zsh/vendor-completions/_errand}
      - {src: bin/completions/errand.fish, dst: /usr/share/fish/vendor_completions.d/errand.fish}
      - {src: skills/errand/SKILL.md, dst: /usr/share/errand/skills/errand/SKILL.md}
      - {src: docs, dst: /usr/share/doc/errand, type: tree}
      - {src: CHANGELOG.md, dst: /usr/share/doc/errand/CHANGELOG.md}
      - {src: LICENSE, dst: /usr/share/doc/errand/copyright}

snapshot:
  version_template: '{{ incminor .Version }}-dev'

changelog:
  disable: true
