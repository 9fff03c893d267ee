// Package exports is the Rust side of the benchmarks.
package exports

//go:generate go tool rustgo generate
