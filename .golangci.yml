version: "2"

run:
  build-tags: [realpi, bench, dist]

formatters:
  enable: [gofumpt, gci]
  settings:
    gofumpt:
      module-path: pirules
    gci:
      sections: [standard, default, localmodule]

linters:
  default: standard
  enable: [depguard, errorlint, gochecknoinits, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's set-up that fails shows in its assertions.
      - path: _test\.go
        linters: [errcheck]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    # main -> cmd -> hook -> rules | steering | goal -> shell | project | diag
    #                     -> state
    depguard:
      rules:
        engines:
          files: ["${base-path}/rules/*.go", "${base-path}/steering/*.go", "${base-path}/goal/*.go"]
          list-mode: lax
          allow: [pirules/internal/shell$, pirules/internal/project$, pirules/internal/diag$]
          deny:
            - { pkg: pirules, desc: "an engine takes values and returns decisions; only hook joins them" }
        foundations:
          files: ["${base-path}/internal/shell/*.go", "${base-path}/internal/project/*.go", "${base-path}/internal/diag/*.go"]
          list-mode: lax
          allow: [pirules/internal/project$, pirules/internal/diag$]
          deny:
            - { pkg: pirules, desc: "the engines build on these packages" }
        state:
          files: ["${base-path}/state/*.go"]
          list-mode: lax
          deny:
            - { pkg: pirules, desc: "state knows no other package's types" }
        cobra:
          files: ["$all", "!${base-path}/cmd/*.go"]
          list-mode: lax
          deny:
            - { pkg: github.com/spf13, desc: "only cmd reads flags" }
        parser:
          files: ["$all", "!${base-path}/internal/shell/*.go"]
          list-mode: lax
          deny:
            - { pkg: mvdan.cc/sh, desc: "only internal/shell reads shell syntax" }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
