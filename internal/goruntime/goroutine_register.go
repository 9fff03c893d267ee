//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64)) && (386 || amd64 || arm || arm64 || loong64 || ppc64 || ppc64le || riscv64 || s390x) && !plan9

package goruntime

// Goroutine returns a non-zero number that no other live goroutine has. These are
// the platforms that only the cgo backend serves, and it asks at every call.
func Goroutine() uint64 { return uint64(getg()) }

func getg() uintptr
