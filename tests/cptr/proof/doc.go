// Package proof checks cmd/directcgo against C compilers on random signatures.
//
// It writes a C function for each signature that compares every field of every
// argument with a constant and returns constants, which Go compares in turn.
//
//	go test ./cptr/proof -v -signatures=2000 -seed=7 -timeout=1h
package proof
