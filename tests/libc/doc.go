// Package libc is the fixture for the C library. Its C is compiled against glibc's headers, as a crate's is.
package libc

//go:generate go tool rustgo generate
