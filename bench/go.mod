module github.com/rustgo/rustgo/bench

go 1.24.0

require (
	github.com/ebitengine/purego v0.10.0
	github.com/rustgo/rustgo v0.0.0
)

require (
	filippo.io/edwards25519 v1.1.0 // indirect
	golang.org/x/mod v0.33.0 // indirect
	golang.org/x/sync v0.19.0 // indirect
	golang.org/x/tools v0.42.0 // indirect
)

replace github.com/rustgo/rustgo => ../

tool (
	github.com/rustgo/rustgo/cmd/directcgo
	github.com/rustgo/rustgo/cmd/rustgo
)
