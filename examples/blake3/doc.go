// Package blake3 is the BLAKE3 hash function, from its authors' Rust crate.
//
// It has the crate's assembly for SSE2, SSE4.1, AVX2 and AVX-512, chosen at run
// time, and its NEON code on arm64. Generating it needs a C compiler for each
// architecture; importing it needs none.
package blake3

//go:generate go tool rustgo generate
