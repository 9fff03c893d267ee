//go:build !((386 || amd64 || arm || arm64 || loong64 || ppc64 || ppc64le || riscv64 || s390x) && !plan9)

package goruntime

import "runtime"

// Goroutine returns a non-zero number that no other live goroutine has. Without
// assembly, the only source is the heading of a traceback: "goroutine 7 [running]".
func Goroutine() (id uint64) {
	var heading [32]byte
	for _, c := range heading[len("goroutine "):runtime.Stack(heading[:], false)] {
		if c < '0' || c > '9' {
			break
		}
		id = id*10 + uint64(c-'0')
	}
	return id
}
