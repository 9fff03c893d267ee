// Package std is the fixture that tests Rust's standard library on the OS layer.
package std

//go:generate go tool rustgo generate
