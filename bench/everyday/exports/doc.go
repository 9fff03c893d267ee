// Package exports is the Rust side of the benchmarks. Package plain is the Go side.
package exports

//go:generate go tool rustgo generate
