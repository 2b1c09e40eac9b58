VERSION ?= $(shell sed -n 's/^const sourceVersion = "\(.*\)"/\1/p' cmd/version.go)
FUZZTIME ?= 1m
OLDEST_PI := 1.3.0

export CGO_ENABLED := 0
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# The property tests are seeded, so that a failure can be repeated. RAPID_SEED=0 picks a new seed.
export RAPID_SEED ?= 1
export RAPID_CHECKS ?= 500

NODE_MODULES := node_modules/.package-lock.json
REAL_PI := go test -count=1 -timeout 40m -tags realpi

.PHONY: build test test-oldest lint generate fuzz bench bench-traffic dist node

build:
	go build -trimpath -ldflags='-s -w' .

test: $(NODE_MODULES)
	tools/need.sh pre-commit 'pre-commit>=3' 'pre-commit --version'
	tools/need.sh tmux tmux 'tmux -V'
	go test ./...
	$(REAL_PI) ./e2e/realpi

test-oldest: | node
	npm install --prefix .tools/oldest --ignore-scripts @earendil-works/pi-coding-agent@$(OLDEST_PI)
	PI_BIN="$(CURDIR)/.tools/oldest/node_modules/.bin/pi" $(REAL_PI) -skip 'PreCommit|Terminal' ./e2e/realpi

lint: $(NODE_MODULES)
	go tool -modfile=tools/golangci.mod golangci-lint run
	go mod tidy -diff
	GOOS=windows go vet ./...
	node_modules/.bin/biome ci --error-on-warnings && node_modules/.bin/tsc --noEmit

# Rewrites the bridge's types, the JSON Schemas, and the expected output in e2e/testdata/script and in the manual.
generate:
	go test -run TestBridgeTypes ./pi -update
	go test -run TestManual ./steering/builtin -update
	go test -run 'TestSchemas|TestScripts|TestConsoleBlocks' ./e2e -update

# Go fuzzes one target at a time.
fuzz:
	@grep -ro --include='*_test.go' --exclude-dir=node_modules '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzztime $(FUZZTIME) -fuzz "^$$name\$$" "$$(dirname "$$file")" || exit; \
	done

bench: $(NODE_MODULES)
	@go test -count=1 -timeout 30m -v -tags bench -skip TestTraffic ./e2e/bench
	@go test -count=1 -timeout 30m -v -tags realpi,bench -run TestBench ./e2e/realpi

# TRAFFIC is a file of real commands, one {"command": ...} on each line. They are judged, never run.
bench-traffic:
	@go test -count=1 -timeout 30m -v -tags bench -run TestTraffic ./e2e/bench -traffic '$(abspath $(TRAFFIC))'

dist:
	rm -rf dist
	go run -tags dist ./tools/dist $(VERSION) dist

node:
	@tools/need.sh node 'nodejs>=22.19' \
		"node -e 'const [a, b] = process.versions.node.split(\".\").map(Number); process.exit(a * 1000 + b < 22019 ? 1 : 0)'" 'npm npx'

$(NODE_MODULES): package-lock.json | node
	npm ci --ignore-scripts
