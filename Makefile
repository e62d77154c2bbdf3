export CGO_ENABLED = 0

.PHONY: generate check-generated build test test-clients test-crash lint

build:
	go build -ldflags='-s -w' -o bin/ ./cmd/kit

test:
	go test ./...

# Kills kit at random moments, on a real disk.
test-crash:
	go test -count=1 -v -run TestKill ./e2e -kills 200

# Needs Node 22 or newer, and on its first run the npm registry.
test-clients:
	go test -tags clients -count=1 -timeout 30m ./e2e/clients
	go test -tags clients -count=1 -run 'TestAdapterInNode|TestRealGH' ./e2e

lint:
	go vet -tags clients,bench ./...
	golangci-lint run

# The baseline is the adapter protocol as it was last generated. It may only grow.
BUF ?= buf
BASELINE = schemas/adapter/baseline.binpb

generate:
	$(BUF) breaking --against $(BASELINE)
	$(BUF) generate
	$(BUF) build --exclude-source-info -o $(BASELINE)

check-generated:
	$(BUF) lint
	$(BUF) breaking --against $(BASELINE)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	$(BUF) generate -o "$$fresh" && $(BUF) build --exclude-source-info -o "$$fresh/baseline.binpb" && \
	diff -r "$$fresh/internal/wire/adapterv1" internal/wire/adapterv1 && cmp "$$fresh/baseline.binpb" $(BASELINE) || \
	{ echo "The generated files are stale: run make generate."; exit 1; }
