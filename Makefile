GO ?= go
export CGO_ENABLED = 0

.PHONY: build run test lint torture bench

build:
	$(GO) build -o bin/ ./cmd/engine

# Checks the flows, then bills the sandbox's retailer once.
run: build
	bin/engine validate flows/
	bin/engine run --flow acmeedi --once

test:
	$(GO) test $(TESTFLAGS) ./...

lint:
	for module in $$(find . -name go.mod -not -path '*/.*/*' -exec dirname {} \;); do \
		(cd $$module && $(GO) vet ./... && golangci-lint run ./...) || exit 1; \
	done

# Thousands of faults against both invoice flows; see docs/guarantees.md.
torture:
	$(GO) run ./examples/torture $(TORTUREFLAGS)
