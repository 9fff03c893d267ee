package stack

import (
	"sync/atomic"
	"unsafe"
)

// An extent is where a stack lies, from its guard up to its header. Extents are apart from the
// headers, so that a walk of them all does not touch a page for each.
type extent struct {
	low   uintptr
	stack *Stack
	next  *extent
}

// stacks heads the list of every stack's extent. Entries are only ever put in front, so
// a signal handler can walk it at any moment.
var stacks unsafe.Pointer

func (s *Stack) list() {
	e := &extent{low: s.guard, stack: s}
	for {
		e.next = (*extent)(atomic.LoadPointer(&stacks))
		if atomic.CompareAndSwapPointer(&stacks, unsafe.Pointer(e.next), unsafe.Pointer(e)) {
			return
		}
	}
}

// At returns the stack that sp points into, or nil. A signal handler may call it.
//
//go:nosplit
//go:norace
func At(sp uintptr) *Stack {
	for e := (*extent)(atomic.LoadPointer(&stacks)); e != nil; e = e.next {
		if e.low <= sp && sp <= uintptr(unsafe.Pointer(e.stack)) {
			return e.stack
		}
	}
	return nil
}

// Registers are those of an interrupted thread that say where it is.
type Registers struct {
	// FP is the frame pointer. LR is the link register, on arm64.
	PC, SP, FP, LR uintptr
	// G is the thread's goroutine or 0; but on arm64 it is x28, which foreign code may have changed.
	G uintptr
}
