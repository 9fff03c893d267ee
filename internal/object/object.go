// Package object ties the life of a Rust value to that of the Go value that stands for it.
package object

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
)

// A Handle is the only field of an object type T. The parameter keeps one
// object type from being converted to another.
type Handle[T any] struct {
	_ [0]*T
	// cell points to an owner's address. That lies outside T, so that copies of a T keep it alive too.
	cell *uint64
}

// An owner is what a *T points to, unless it is [young]. The Rust value is dropped when it is unreachable.
type owner struct {
	handle Handle[owner]
	// address is that of the cell: the value's lock, and where the value is.
	address uint64
	// isYoung is nil. A young object has something else in its place.
	isYoung   func(cell uint64)
	record    *record
	cleanup   runtime.Cleanup
	cancelled atomic.Bool
}

// A record is what an object's cleanup needs. It cannot be part of the owner, which it outlives.
type record struct {
	// cell is in Go's heap rather than in Rust's so that it lasts while any call can reach it, and
	// needs no cleanup once it is closed. Rust writes no Go pointer to it.
	cell *cell
	// inRust is the address of the cell of a package of contract 1 or 2, which release frees.
	inRust  uint64
	release func(cell uint64)
	// next links the records that wait to be dropped.
	next *record
	// borrowing is nil unless its type borrows.
	borrowing *borrowing
}

// A cell is Rust's record of an object. Go reads and writes only the fields that have names, atomically.
type cell struct {
	_    [0]atomic.Uint64
	lock uint32
	_    uint32
	// value is 0 once the object is closed.
	value uintptr
	_     uintptr
	// loans is 0 unless it is borrowed, and closing until a Close begins to close it or its borrowers.
	loans, closing uint32
	// home is the address of the lock of the Rust thread that it is bound to, or 0.
	home uintptr
	_    [32 - 3*unsafe.Sizeof(uintptr(0))]byte
}

// copy goes by words, since an assignment need not keep fields that have no name, and calls memmove.
func (c *cell) copy(from *cell) {
	a, b := (*[6]uint64)(unsafe.Pointer(c)), (*[6]uint64)(unsafe.Pointer(from))
	a[0], a[1], a[2], a[3], a[4], a[5] = b[0], b[1], b[2], b[3], b[4], b[5]
}

// A seed is what Rust gives for a new object.
type seed struct {
	cell cell
	// lenders is 0 unless its type borrows: see borrowFrom.
	lenders uint64
}

// seedBit is set in a word from Rust that is the address of a seed.
const seedBit = 1

// cellAt returns the cell at an address. Something else must be keeping it alive.
func cellAt(address uint64) *cell { return (*cell)(foreign.Pointer(uintptr(address))) }

func (r *record) address() uint64 {
	if r.inRust != 0 {
		return r.inRust
	}
	return uint64(uintptr(unsafe.Pointer(r.cell)))
}

// finished reports that nothing is left to release.
func (r *record) finished() bool { return r.inRust == 0 && r.cell.finished() }

func (c *cell) finished() bool {
	// The call that closed it needs the cell, and its loans, until it clears the lock's lowest bit.
	return atomic.LoadUintptr(&c.value) == 0 && atomic.LoadUint32(&c.lock)&1 == 0
}

// New returns the object for a word from Rust. T's only field is a
// Handle[T], and release is its package's entry that drops a cell's value.
func New[T any](word uint64, release func(cell uint64)) *T { return (*T)(newObject(word, release)) }

func newObject(word uint64, release func(cell uint64)) unsafe.Pointer {
	seed := (*seed)(foreign.Pointer(uintptr(word &^ seedBit)))
	if mayBeYoung && word&seedBit != 0 && seed.lenders == 0 {
		if y := newYoung(&seed.cell, release); y != nil {
			return unsafe.Pointer(y)
		}
	}
	both := new(struct {
		cell   cell
		record record
	})
	r := &both.record
	r.cell, r.release = &both.cell, release
	if word&seedBit != 0 {
		if r.cell.copy(&seed.cell); seed.lenders != 0 {
			r.borrowFrom(seed.lenders)
		}
	} else {
		r.inRust = word
	}
	o := &owner{address: r.address(), record: r}
	o.handle.cell = &o.address
	o.cleanup = runtime.AddCleanup(o, unreachable, r)
	pace.made()
	return unsafe.Pointer(o)
}

// Cell returns the word that holds the address of an object's cell, or nil for a zero T.
func Cell[T any](object *T) *uint64 { return (*Handle[T])(unsafe.Pointer(object)).cell }

// Closed cancels the cleanup of an object, or of a copy of one, if it is closed. It may be nil.
func Closed[T any](object *T) { closed((*Handle[byte])(unsafe.Pointer(object))) }

func closed(h *Handle[byte]) {
	if h == nil || h.cell == nil {
		return
	}
	if o := unsafe.Add(unsafe.Pointer(h.cell), -int(unsafe.Offsetof(owner{}.address))); !isYoung(o) {
		(*owner)(o).cancel()
	}
}

func (o *owner) cancel() {
	if o.record.finished() && !o.cancelled.Swap(true) {
		o.cleanup.Stop()
		o.record.endLoans()
		pace.kept.Add(-1)
		noteClosed()
	}
	// Stop has no effect on a cleanup that is already due.
	runtime.KeepAlive(o)
}
