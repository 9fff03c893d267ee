// Package features is generated from a crate that turns on every feature of the rustgo crate.
package features

//go:generate go tool rustgo generate
