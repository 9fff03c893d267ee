// Package object ties the life of a Rust value to that of the Go value that stands for it.
package object

import (
	"runtime"
	"unsafe"
)

// A Handle is the only field of an object type T. The parameter keeps one
// object type from being converted to another.
//
// The Rust cell is freed when the word that holds its address is unreachable.
// That word lies outside T, so that copies of a T keep it alive too.
type Handle[T any] struct {
	_    [0]*T
	cell *uint64
}

// New returns the object for a new Rust cell. T's only field is a
// Handle[T], and release is its package's entry that frees a cell.
func New[T any](cell uint64, release func(cell uint64)) *T {
	both := &struct {
		handle Handle[T]
		cell   uint64
	}{cell: cell}
	both.handle.cell = &both.cell
	runtime.AddCleanup(both, release, cell)
	return (*T)(unsafe.Pointer(&both.handle))
}

// Cell returns the word that holds the address of an object's Rust cell, or nil for a zero T.
func Cell[T any](object *T) *uint64 { return (*Handle[T])(unsafe.Pointer(object)).cell }
