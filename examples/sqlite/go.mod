module github.com/rustgo/rustgo/examples/sqlite

go 1.24.0

require (
	github.com/mattn/go-sqlite3 v1.14.53
	github.com/rustgo/rustgo v0.0.0
)

replace github.com/rustgo/rustgo => ../..

tool github.com/rustgo/rustgo/cmd/rustgo
