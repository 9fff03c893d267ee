module github.com/rustgo/rustgo/tests

go 1.24.0

require (
	github.com/rogpeppe/go-internal v1.14.1
	github.com/rustgo/rustgo v0.0.0
	golang.org/x/mod v0.33.0
)

require (
	github.com/ebitengine/purego v0.10.0
	github.com/google/pprof v0.0.0-20250403155104-27863c87afa6
	golang.org/x/sys v0.41.0
)

require (
	golang.org/x/sync v0.19.0 // indirect
	golang.org/x/tools v0.42.0 // indirect
)

replace github.com/rustgo/rustgo => ../

tool (
	github.com/rustgo/rustgo/cmd/directcgo
	github.com/rustgo/rustgo/cmd/rustgo
)
