// Package binding holds the benchmarks' assembly, generated and hand-written.
package binding

import "unsafe"

//go:generate go tool directcgo -arch=amd64,arm64 .

// Add is a generated call.
func Add(fn unsafe.Pointer, a, b uint32) uint32

// AddBlocking is a generated blocking call.
//
//directcgo:blocking
func AddBlocking(fn unsafe.Pointer, a, b uint32) uint32

// FloorAdd is Add as a bare trampoline. It is safe only for C that uses no stack.
func FloorAdd(fn unsafe.Pointer, a, b uint32) uint32

// FloorPointers is the same for two pointers.
//
//go:noescape
func FloorPointers(fn, a, b unsafe.Pointer)
