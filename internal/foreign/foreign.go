// Package foreign lets Go see memory that it knows only by address.
package foreign

import "unsafe"

// Pointer turns an address outside Go's heap, or of something that is kept
// alive and in place, into a pointer.
//
//go:nosplit
//go:norace
func Pointer(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

// Bytes views size bytes at p.
//
//go:nocheckptr
func Bytes(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

// Slice views Rust's memory. The address of no elements is a small number,
// which must never be held as a pointer.
func Slice[T any](address, length uint64) []T {
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*T)(Pointer(uintptr(address))), length)
}
