# Each target does its own set-up, so any of them works in a fresh clone.
# With -j, the stages of `lint` and `test` run side by side.

STAGES ?= cli stored native rust arm64 race windows

.PHONY: test demo bench soak fuzz lint generate setup generate-examples generate-fixtures

# One folder for every crate in the repository, so that shared dependencies build once.
export CARGO_TARGET_DIR ?= $(CURDIR)/crates/target

# Cargo would otherwise look for make's job server, which it is not given.
WITH_TOOLS = unset MAKEFLAGS MFLAGS && . "$${XDG_CACHE_HOME:-$$HOME/.cache}/rustgo-dev/env"

# Every Rust and Go test. STAGES picks some, and THOROUGH=true goes further: see scripts/test.
test: $(STAGES:%=test-%)

# These two generate their own packages.
test-cli test-stored: test-%: setup
	@$(WITH_TOOLS) && scripts/test $*

test-%: generate
	@$(WITH_TOOLS) && scripts/test $*

lint: generate
	@$(WITH_TOOLS) && scripts/lint

# Builds an example from Rust source and calls it. It needs only Go and Rust.
demo:
	@cd examples/edwards25519 && go tool rustgo generate --arch=$$(go env GOARCH) && go run ./demo

# Measures rustgo beside its peers.
bench: generate-examples
	@$(WITH_TOOLS) && scripts/generate bench && cd bench && \
		go tool rustgo generate --backend=cgo --crate=../../../../examples/tokenizers/rust examples/tokenizers/viacgo && \
		go run ./report

# The stress test, for minutes rather than seconds.
soak: setup
	@$(WITH_TOOLS) && scripts/generate tests/calls && cd tests && go test -count=1 -timeout=30m ./stress -soak=3m

# Random inputs for every parser, for FUZZ_SECONDS each. The test target tries only fixed ones.
fuzz: setup
	@$(WITH_TOOLS) && scripts/generate examples/regex && scripts/fuzz $(FUZZ_SECONDS)

# Generates every package that has a crate or C bindings.
generate: generate-examples generate-fixtures

# LTO uses one core, and a target folder serves one build at a time. So the
# examples, which have the large dependencies, get a folder of their own.
generate-examples: setup
	@$(WITH_TOOLS) && CARGO_TARGET_DIR="$$CARGO_TARGET_DIR/examples" scripts/generate examples

generate-fixtures: setup
	@$(WITH_TOOLS) && scripts/generate tests bench

setup:
	@scripts/setup >/dev/null
