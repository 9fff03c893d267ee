// Package futures is generated from a crate of async exports, which needs no runtime.
// ../cli/testdata/cgo_async.txtar runs the same tests through the cgo backend.
package futures

//go:generate go tool rustgo generate
