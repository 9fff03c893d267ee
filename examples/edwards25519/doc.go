// Package edwards25519 calls curve25519-dalek for fixed-base multiplication,
// Ed25519 verification and X25519.
package edwards25519

//go:generate go tool rustgo generate
