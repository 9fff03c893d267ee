// Package crates is the fixture that runs popular crates, to compare them with a native build.
package crates

//go:generate go tool rustgo generate
