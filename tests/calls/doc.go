// Package calls exercises the ways of calling, and machine code on its way
// through Go's tools.
package calls

//go:generate go tool rustgo generate
