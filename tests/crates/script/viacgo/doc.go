// Package script is its parent on the cgo backend. Its tests are links to the parent's.
package script

//go:generate go tool rustgo generate --backend=cgo --crate=../rust
