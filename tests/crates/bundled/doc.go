// Package bundled is the fixture that runs crates which bundle C or grow their stack, to compare them with a native build.
package bundled

//go:generate go tool rustgo generate
