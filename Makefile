# Each target does its own set-up, so any of them works in a fresh clone.

.PHONY: test demo bench soak lint generate

# One folder for every crate in the repository, so that shared dependencies build once.
export CARGO_TARGET_DIR ?= $(CURDIR)/crates/target

SETUP = env=$$(scripts/setup) && . "$$env"

# Every Rust and Go test. STAGES picks some: see scripts/test.
test:
	@$(SETUP) && scripts/generate && scripts/test $(STAGES)

# Builds an example from Rust source and calls it. It needs only Go and Rust.
demo:
	@cd examples/edwards25519 && go tool rustgo generate --arch=$$(go env GOARCH) && go run ./demo

# Measures rustgo beside its peers.
bench:
	@$(SETUP) && scripts/generate examples bench && cd bench && \
		go tool rustgo generate --backend=cgo --crate=../../../../examples/tokenizers/rust examples/tokenizers/viacgo && \
		go run ./report

# The stress test, for minutes rather than seconds.
soak:
	@$(SETUP) && scripts/generate tests/calls && cd tests && go test -count=1 -timeout=30m ./stress -soak=3m

lint:
	@$(SETUP) && scripts/generate && scripts/lint

# Generates every package that has a crate.
generate:
	@$(SETUP) && scripts/generate
