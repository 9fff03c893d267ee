// Package bundled compares crates that bundle C in an image with the same crates in an ordinary program.
package bundled

//go:generate go tool rustgo generate
