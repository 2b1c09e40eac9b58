- id: pirules-lint
  name: pirules lint
  description: Check rule files, rules.json and steering.json. Builds pirules with Go.
  entry: pirules lint
  language: golang
  files: &files (^|/)(\.(pi|agents|claude|cursor)/rules(/|$)|\.github/instructions/|\.pi/rules\.json$|steering\.json$)
  types: []
  require_serial: true

- id: pirules-lint-system
  name: pirules lint
  description: Check rule files, rules.json and steering.json, with the pirules on PATH.
  entry: pirules lint
  language: system
  files: *files
  types: []
  require_serial: true
