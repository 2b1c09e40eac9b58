version: "2"

run:
  allow-serial-runners: true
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
    # Every import points down this list: cmd, pi, hook, the engines (rules, steering, goal), state, internal.
    depguard:
      rules:
        pi:
          files: ["${base-path}/pi/**"]
          list-mode: lax
          allow: [pirules/hook, pirules/rules, pirules/steering, pirules/goal, pirules/state, pirules/internal]
          deny:
            - { pkg: pirules, desc: "pi is below cmd" }
        hook:
          files: ["${base-path}/hook/**"]
          list-mode: lax
          allow: [pirules/hook, pirules/rules, pirules/steering, pirules/goal, pirules/state, pirules/internal]
          deny:
            - { pkg: pirules, desc: "hook is below cmd and pi" }
        rules:
          files: ["${base-path}/rules/**"]
          list-mode: lax
          allow: [pirules/rules, pirules/internal]
          deny:
            - { pkg: pirules, desc: "an engine takes values and returns decisions; only hook joins the engines and state" }
        steering:
          files: ["${base-path}/steering/**"]
          list-mode: lax
          allow: [pirules/steering, pirules/internal]
          deny:
            - { pkg: pirules, desc: "an engine takes values and returns decisions; only hook joins the engines and state" }
        goal:
          files: ["${base-path}/goal/**"]
          list-mode: lax
          allow: [pirules/goal, pirules/internal]
          deny:
            - { pkg: pirules, desc: "an engine takes values and returns decisions; only hook joins the engines and state" }
        state:
          files: ["${base-path}/state/**"]
          list-mode: lax
          allow: [pirules/state, pirules/internal]
          deny:
            - { pkg: pirules, desc: "state knows no engine" }
        foundations:
          files: ["${base-path}/internal/**"]
          list-mode: lax
          allow: [pirules/internal]
          deny:
            - { pkg: pirules, desc: "everything else builds on these packages" }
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
