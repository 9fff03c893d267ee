package stack

import (
	"sync"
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

// lowest and highest enclose them all, which spares most signals the walk.
var lowest, highest = ^uintptr(0), uintptr(0)

var listing sync.Mutex

func (s *Stack) list() {
	listing.Lock()
	defer listing.Unlock()
	atomic.StoreUintptr(&lowest, min(lowest, s.guard))
	atomic.StoreUintptr(&highest, max(highest, s.Top()))
	atomic.StorePointer(&stacks, unsafe.Pointer(&extent{low: s.guard, stack: s, next: (*extent)(stacks)}))
}

// At returns the stack that sp points into, or nil. A signal handler may call it.
//
//go:nosplit
//go:norace
func At(sp uintptr) *Stack {
	if sp < atomic.LoadUintptr(&lowest) || sp > atomic.LoadUintptr(&highest) {
		return nil
	}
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
