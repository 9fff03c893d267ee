module github.com/rustgo/rustgo/bench

go 1.24.0

require (
	github.com/rustgo/rustgo v0.0.0
	golang.org/x/sys v0.41.0
)

require github.com/ebitengine/purego v0.10.0 // indirect

replace github.com/rustgo/rustgo => ../

tool github.com/rustgo/rustgo/cmd/rustgo
