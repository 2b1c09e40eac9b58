module pirules

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.9
	github.com/dlclark/regexp2/v2 v2.18.0
	github.com/fatih/color v1.19.0
	github.com/gofrs/flock v0.13.2
	github.com/mattn/go-isatty v0.0.20
	github.com/rogpeppe/go-internal v1.16.0
	github.com/spf13/cobra v1.10.2
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	golang.org/x/text v0.45.0
	mvdan.cc/sh/v3 v3.14.1 // v3.15 counts each link of a chain as nesting, and refuses 10,000
	pgregory.net/rapid v1.3.0
)

require (
	github.com/adrg/frontmatter v0.2.0
	github.com/google/jsonschema-go v0.4.3
	go.yaml.in/yaml/v3 v3.0.6
	golang.org/x/mod v0.43.0
	golang.org/x/sys v0.50.0
)

require (
	github.com/BurntSushi/toml v0.3.1 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/mattn/go-colorable v0.1.14 // indirect
	github.com/spf13/pflag v1.0.9 // indirect
	golang.org/x/tools v0.53.0 // indirect
	gopkg.in/yaml.v2 v2.3.0 // indirect
)

ignore (
	./dist
	node_modules
)
