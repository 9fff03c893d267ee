module github.com/rustgo/rustgo/bench

go 1.24.0

require (
	github.com/ebitengine/purego v0.10.0
	github.com/rustgo/rustgo v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.0.9 // indirect
	github.com/tetratelabs/wazero v1.9.0 // indirect
	github.com/wasilibs/wazero-helpers v0.0.0-20240620070341-3dff1577cd52 // indirect
	golang.org/x/sys v0.41.0 // indirect
)

require (
	filippo.io/edwards25519 v1.1.0
	github.com/rustgo/rustgo/examples/blake3 v0.0.0
	github.com/rustgo/rustgo/examples/regex v0.0.0
	github.com/rustgo/rustgo/examples/tokenizers v0.0.0
	github.com/wasilibs/go-re2 v1.10.0
	github.com/zeebo/blake3 v0.3.0
	golang.org/x/mod v0.33.0 // indirect
	golang.org/x/sync v0.19.0 // indirect
	golang.org/x/tools v0.42.0 // indirect
	lukechampine.com/blake3 v1.5.3
)

replace github.com/rustgo/rustgo => ../

tool (
	github.com/rustgo/rustgo/cmd/directcgo
	github.com/rustgo/rustgo/cmd/rustgo
)

replace github.com/rustgo/rustgo/examples/regex => ../examples/regex

replace github.com/rustgo/rustgo/examples/blake3 => ../examples/blake3

replace github.com/rustgo/rustgo/examples/tokenizers => ../examples/tokenizers
