// Package features is its parent on the cgo backend. Its tests are links to the parent's.
package features

//go:generate go tool rustgo generate --backend=cgo --crate=../rust
