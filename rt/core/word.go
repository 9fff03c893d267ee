package core

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/codec"
)

// These run while a wrapper holds Go pointers as integers, so they must not
// grow the stack even when they are not inlined.

// Bool returns the word for b.
//
//go:nosplit
//go:norace
func Bool(b bool) uint64 { return uint64(*(*uint8)(unsafe.Pointer(&b))) }

// Float32 returns the word for f.
//
//go:nosplit
//go:norace
func Float32(f float32) uint64 { return uint64(*(*uint32)(unsafe.Pointer(&f))) }

// Float64 returns the word for f.
//
//go:nosplit
//go:norace
func Float64(f float64) uint64 { return *(*uint64)(unsafe.Pointer(&f)) }

// Escape keeps what p points to off the goroutine's stack, so that callbacks
// are free to move that.
func Escape[T any](p *T) { codec.Escape(p) }

// Written tells the compiler that Rust may write to what p points to, and costs nothing. Where it
// sees no write, the compiler makes []byte(s) without a copy, and Rust would change the string.
//
//go:nosplit
func Written(p unsafe.Pointer) {
	for range 0 {
		*(*byte)(p) = 0
	}
}
