// Package libcsuite runs picolibc's tests, which include musl's libc-testsuite, on the C library of an image.
package libcsuite

//go:generate go tool rustgo generate
