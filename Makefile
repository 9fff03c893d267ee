# Each target does its own set-up, so any of them works in a fresh clone.
# scripts/test describes the stages of the tests. STAGES picks some, and THOROUGH=true goes further.

.PHONY: test test-platforms test-crates lint generate demo bench soak fuzz setup

# The targets write into the same packages. Only the stages of one run side by side.
.NOTPARALLEL:

include scripts/tools.mk

# More jobs than cores, since tests spend some of their time waiting.
JOBS ?= $(shell echo $$(($$(getconf _NPROCESSORS_ONLN) + 2)))
# The make that comes with macOS cannot keep each job's output together.
RUN = $(MAKE) --file=scripts/stages.mk --no-print-directory --keep-going --jobs=$(JOBS) \
	$(if $(filter output-sync,$(.FEATURES)),--output-sync=target)

# This system. It needs only Go, Rust and a C compiler, and installs nothing.
test:
	@+$(RUN) $(addprefix own-,$(or $(STAGES),native rust cli))

# Other platforms, Go releases, build modes and ways of installing. ALSO=lint runs the linters alongside.
test-platforms: setup
	@+$(RUN) $(addprefix test-,$(or $(STAGES),cli-rest stored platforms formats arm64 race windows $(if $(filter true,$(THOROUGH)),kernel))) $(ALSO)

# Large crates of other authors, with their linters.
test-crates bench: export LARGE = true
test-crates:
	@scripts/setup >/dev/null
	@+$(RUN) $(addprefix test-,$(or $(STAGES),native race windows $(if $(filter true,$(THOROUGH)),arm64 formats))) lint

lint: setup
	@+$(RUN) lint

# Generates every package that has a crate or C bindings. LARGE=true adds the large ones.
generate: setup
	@+$(RUN) generate

# Builds an example from Rust source and calls it. It needs only Go and Rust.
demo:
	@cd examples/edwards25519 && go tool rustgo generate --arch=$$(go env GOARCH) && go run ./demo

# Measures rustgo beside its peers.
bench:
	@scripts/setup >/dev/null
	@+$(RUN) generate-examples
	@$(WITH_TOOLS) && scripts/generate bench && cd bench && \
		go tool rustgo generate --backend=cgo --crate=../../../../examples/tokenizers/rust examples/tokenizers/viacgo && \
		go run ./report

# The stress test and the network's failures, for minutes rather than seconds, and the memory tests at full size.
soak: setup
	@$(WITH_TOOLS) && scripts/generate tests/calls tests/futures tests/types tests/network tests/crates/web && cd tests && \
		go test -count=1 -timeout=30m ./stress -soak=3m && \
		go test -count=1 -timeout=30m -run=AllAtOnce ./network ./crates/web -soak=2m && \
		go test -count=1 -timeout=30m -run=OutOfDescriptors ./network -soak=1m && \
		go test -count=50 -timeout=30m -run=OutOfDescriptors ./crates/web && \
		RUSTGO_FULL_SIZE=true go test -count=1 -v -run=Resident ./types

# Random inputs for every parser, for FUZZ_SECONDS each. The test target tries only fixed ones.
fuzz: setup
	@$(WITH_TOOLS) && scripts/generate examples/regex && scripts/fuzz $(FUZZ_SECONDS)

setup:
	@scripts/setup >/dev/null
