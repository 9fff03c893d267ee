// Package types is generated from a crate that exports every kind of type, to
// test how values, objects and callbacks cross between Go and Rust.
// ../cli/testdata/cgo.txtar runs the same tests through the cgo backend.
package types

//go:generate go tool rustgo generate
