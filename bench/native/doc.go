// Package native compares Rust in an image with the same Rust in an ordinary program.
package native

//go:generate go tool rustgo generate
