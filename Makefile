export CGO_ENABLED = 0
# With the flag of a release, the tests, the checks and the archives share what Go has compiled.
export GOFLAGS += -trimpath

PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build test test-clients test-runners test-crash test-windows test-arm64 lint generate check-generated bench dist

build:
	go build -ldflags='-s -w' -o bin/ ./cmd/kit

# Go's cache of results cannot see a change to the program that some tests build and run.
test:
	go test -count=1 ./...

# Kills kit at random moments, on a real disk.
test-crash:
	go test -count=1 -v -run TestKill ./e2e -kills 200

# Needs Node 22 or newer, zsh and PowerShell, and on its first run the npm registry.
test-clients:
	go test -tags clients -count=1 -timeout 45m ./e2e/clients
	go test -tags clients -count=1 -run 'TestAdapterInNode|TestRealGH|TestHookEntries' ./e2e

RUNNERS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kit-runners

# Needs Node, pytest, coverage, Django and actionlint, and on its first run the npm registry.
test-runners:
	npm install --prefix "$(RUNNERS)" --silent --no-audit --no-fund --ignore-scripts c8@10 jest@30 vitest@3 mocha@11
	KIT_TEST_RUNNERS="$(RUNNERS)" go test -tags runners -count=1 -timeout 45m ./e2e/gates

# These two need Linux on amd64 with mmdebstrap, and install the rest into the cache on their first run.
# They start with the package that takes longest. "make test-windows SHORT=" leaves out no case.
SHORT ?= -short

test-windows:
	e2e/platforms/windows.sh $(SHORT) ./e2e ./...

test-arm64:
	e2e/platforms/arm64.sh $(SHORT) ./e2e ./...

lint:
	for platform in $(PLATFORMS); do GOOS=$${platform%/*} GOARCH=$${platform#*/} go vet -tags clients,runners ./... || exit; done
	golangci-lint run
	actionlint

# The baseline is the adapter protocol as it was last generated. It may only grow.
BUF ?= buf
BASELINE = schemas/adapter/baseline.binpb

generate:
	$(BUF) breaking --against $(BASELINE)
	$(BUF) generate
	$(BUF) build --exclude-source-info -o $(BASELINE)
	UPDATE_GOLDEN=1 go test -count=1 ./plugins/clients
	go test ./cmd/kit -update
	UPDATE_GOLDEN=1 go test -count=1 ./plugins/builtin -run 'Matrix|Golden'

# The tests check the other generated files.
check-generated:
	$(BUF) lint
	$(BUF) breaking --against $(BASELINE)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	$(BUF) generate -o "$$fresh" && $(BUF) build --exclude-source-info -o "$$fresh/baseline.binpb" && \
	diff -r "$$fresh/plugins/wire/adapterv1" plugins/wire/adapterv1 && cmp "$$fresh/baseline.binpb" $(BASELINE) || \
	{ echo "The generated files are stale: run make generate."; exit 1; }
	go mod tidy -diff

PEERS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kit-peers

bench: build
	npm install --prefix "$(PEERS)" --silent --no-audit --no-fund --ignore-scripts rulesync@17.0.0 @intellectronica/ruler@0.3.44
	go build -o bin/ ./e2e/bench
	PATH="$(CURDIR)/bin:$(PEERS)/node_modules/.bin:$$PATH" bin/bench $(BENCHFLAGS)

VERSION ?= $(shell awk '/^\#\# / { print $$2; exit }' CHANGELOG.md)

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=kit_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch go build -o dist/$$name/ \
			-ldflags='-s -w -X github.com/kit/kit/core/internal/version.release=$(VERSION)' ./cmd/kit && \
		cp -R LICENSE README.md CHANGELOG.md docs dist/$$name && \
		(cd dist && if [ $$os = windows ]; then zip -qr $$name.zip $$name; else tar -czf $$name.tar.gz $$name; fi && rm -r $$name) || exit; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) kit_* >SHA256SUMS
