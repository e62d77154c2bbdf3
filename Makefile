export CGO_ENABLED = 0

.PHONY: build test lint

build:
	go build -ldflags='-s -w' -o bin/ ./cmd/kit

test:
	go test ./...

lint:
	go vet -tags clients,bench ./...
	golangci-lint run
