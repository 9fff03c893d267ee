// Package limited is its parent on the cgo backend. Its tests are links to the parent's.
package limited

//go:generate go tool rustgo generate --backend=cgo --crate=../rust
