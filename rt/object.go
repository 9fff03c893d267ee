package rt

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

// NewObject returns the object for a new Rust cell. T's only field is a
// Handle[T], and release is its package's entry that frees a cell.
func NewObject[T any](cell uint64, release func(cell uint64)) *T {
	both := &struct {
		handle Handle[T]
		cell   uint64
	}{cell: cell}
	both.handle.cell = &both.cell
	runtime.AddCleanup(both, release, cell)
	return (*T)(unsafe.Pointer(&both.handle))
}

// A claim is an object in a message.
type claim struct {
	cell *uint64
	// usage is the argument's index, above a bit that is set unless Rust takes &.
	usage uint64
}

// PutObject writes an object. Unless shared, Rust needs it alone.
func PutObject[T any](e *Encoder, object *T, shared bool) {
	if object == nil {
		e.RefuseNil()
		return
	}
	cell := (*Handle[T])(unsafe.Pointer(object)).cell
	if cell == nil {
		e.refuse(reasonClosed, 0)
		return
	}
	e.claims = append(e.claims, claim{cell, uint64(e.argument)<<1 | Bool(!shared)})
	Put(e, *cell)
}
