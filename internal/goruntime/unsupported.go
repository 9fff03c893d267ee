//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package goruntime

// Supported reports whether rustgo has assembly for this platform.
const Supported = false

// StackBounds returns the whole address space: nothing is known here.
//
//go:nosplit
func StackBounds() (lo, hi uintptr) { return 0, ^uintptr(0) }

// Paused reports false: nothing is known here.
func Paused(coroutine, yielder, other uint64) (paused, byOther bool) { return false, false }

// IsCoroutine reports false.
func IsCoroutine(goroutine uint64) bool { return false }

// Pulls reports false.
func Pulls(goroutine, coroutine uint64) bool { return false }
