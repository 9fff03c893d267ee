name: test

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  THOROUGH: "true"
  RUST_TARGETS: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu
  # These read outside test vectors, which are not in the repository.
  RUSTGO_EXPECTED_SKIPS: TestOfficialVectors|Wycheproof|the kernel stage

jobs:
  # All but the large crates, with arm64 under qemu and Windows under Wine.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # tests/stored builds earlier generators.
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: xargs rustup target add armv7-unknown-linux-gnueabihf <<<"$RUST_TARGETS"
      - run: .ci/run

  crates:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: xargs rustup target add armv7-unknown-linux-gnueabihf <<<"$RUST_TARGETS"
      - run: make test-crates

  generate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: xargs rustup target add <<<"$RUST_TARGETS"
      - run: make generate LARGE=true
      - run: git ls-files --others -- '*/rustgo_*' '*/directcgo_*' ':!*/rust/*' ':!*/target/*' | tar -cf generated.tar -T -
      - uses: actions/upload-artifact@v4
        with:
          name: generated
          path: generated.tar

  # An importer's view: packages generated on Linux, run on the real system.
  importer:
    needs: generate
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2025, windows-11-arm, ubuntu-24.04-arm]
        go: ["1.24", stable]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: ${{ matrix.go }}
      - uses: actions/download-artifact@v4
        with:
          name: generated
      - run: tar -xf generated.tar && rm generated.tar
      - run: scripts/test behaviour && LARGE=true scripts/test behaviour
        env:
          # Only scripts/setup, on Linux, fetches the tokenizers' models.
          RUSTGO_EXPECTED_SKIPS: ${{ env.RUSTGO_EXPECTED_SKIPS }}|Python

  # An author's view: the generator itself, with only Go and Rust.
  author:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: xargs rustup target add <<<"$RUST_TARGETS"
      - run: go generate && go test
        working-directory: tests/platforms/sample
        env:
          CGO_ENABLED: "0"
