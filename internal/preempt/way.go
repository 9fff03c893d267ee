// Package preempt makes a foreign call give way when Go's runtime asks for its processor.
//
// The runtime cannot interrupt foreign code, but it does not wait for a system call. So the
// call's thread is interrupted, and enters a system call as though the Go caller had made one.
// The foreign code then carries on, on the same thread. When it returns, its stub sees what has
// happened and jumps to [Regain], which leaves the system call. See docs/runtime.md.
package preempt

import (
	"sync/atomic"
	"unsafe"
)

// MaxPointers is the most Go pointers that a call which gives way can have.
const MaxPointers = 24

// A Way says how calls of one function give way. Generated C bindings hold these, up to the
// last offset that they use, so the layout never changes.
type Way struct {
	Kind Kind
	// Arguments and Results count the call's Go pointers. Offsets says where they lie,
	// in that order, among the arguments in the Go caller's frame.
	Arguments, Results uint32
	Offsets            [MaxPointers]uint32
}

// A Kind says at which points a call can give way, so that its stub will notice.
type Kind uint32

// The kinds. All but Inline and Never need the stack pointer to be on a stack of ours.
const (
	// Never keeps its processor.
	Never Kind = 0
	// C is a call of a C function pointer, which can give way anywhere.
	C Kind = 1
	// OutsideStub is for a stub that looks before it has left the Rust stack.
	OutsideStub Kind = 2
	// Anywhere is for a stub that looks afterwards.
	Anywhere Kind = 3
	// Inline is for a stub that is a copy of Rust which uses no stack. It can give way while the
	// profiler's mark is set, and learns of it from the mark's PC, which is then 0.
	Inline Kind = 4
)

// A Stub is the Way of a Rust function.
type Stub struct {
	Way
	start, end uintptr
	next       *Stub
}

// inlineStubs heads the list of those of kind Inline. Entries are only ever put in front, so
// a signal handler can walk it at any moment.
var inlineStubs unsafe.Pointer

// Allow lets the function's calls give way. Its stub, if it has one, lies at [start, end).
func (s *Stub) Allow(kind Kind, start, end uintptr) {
	s.start, s.end = start, end
	atomic.StoreUint32((*uint32)(&s.Kind), uint32(kind))
	for listed := kind != Inline; !listed; {
		s.next = (*Stub)(atomic.LoadPointer(&inlineStubs))
		listed = atomic.CompareAndSwapPointer(&inlineStubs, unsafe.Pointer(s.next), unsafe.Pointer(s))
	}
}

//go:nosplit
//go:norace
func (s *Stub) holds(pc uintptr) bool { return s.start <= pc && pc < s.end }
