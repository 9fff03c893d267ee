// Package exports holds the Rust functions whose calls are measured.
package exports

//go:generate go tool rustgo generate
