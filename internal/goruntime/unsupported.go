//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package goruntime

import "runtime"

// Supported reports whether rustgo has assembly for this platform.
const Supported = false

// StackBounds returns the whole address space: nothing is known here.
//
//go:nosplit
func StackBounds() (lo, hi uintptr) { return 0, ^uintptr(0) }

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
