//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package preempt

import (
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// A frame lies on the goroutine's stack, below the Go caller, for as long as the call is in its
// system call. The routine that enters that and the one that leaves it have the same frame.
type frame struct {
	// kept and onward are Regain's.
	kept   [3]uintptr
	onward uintptr
	// stack and way are the call's.
	stack, way uintptr
	// To the collector these are pointers.
	pointers [MaxPointers]uintptr
}

// linkageSize is what lies between a frame and the caller's arguments: a frame pointer, and the
// return address or the caller's own.
const linkageSize = 16

// The routines have two more words, for what they call.
var _ = [1]int{}[stack.GaveWayFrame-16-unsafe.Sizeof(frame{})]

// Regain is the address of the routine that ends a call's system call. A stub jumps there
// with Go's stack and frame pointers, and on arm64 its link register and g, as they were when
// Go called it. The routine waits for a processor, and then jumps onward with those unchanged.
//
//	           amd64       arm64
//	onward     R12         R16
//	kept       AX, DX, CX  R0, R1, R2
//	the stack  R13         R21         on the way out; 0 for kind Inline
//
// A call of kind C has given its stack back by then. For the others the stack is busy,
// and its Blocking is yet to be cleared.
func Regain() uintptr { return regainAddress }

var regainAddress uintptr

// These let assembly call the runtime with no wrapper, whose frame would not last and would take room.
// A stub leaves only what Go allows nosplit code, which TestTheFrameFitsBelowTheGuard shows to be enough.
//
//lint:ignore U1000 used by assembly
var enterSyscall, exitSyscall = goruntime.EnterSyscall, goruntime.ExitSyscall

// letGo readies a call to be without its processor. It runs on the call's own thread and
// goroutine, just before entersyscall.
//
//lint:ignore U1000 called from assembly
//go:nosplit
//go:norace
func letGo(c *call, f *frame) {
	s, way := (*stack.Stack)(foreign.Pointer(c.stack)), (*Way)(foreign.Pointer(c.way))
	f.stack, f.way = c.stack, c.way
	m, pointers := c.g.Thread(), way.Arguments
	switch {
	case s == nil:
		*m.Word(goruntime.Layout.Mark + 8) = 0
	case way.Kind == C:
		// The first word of Out names the P that may use the stack: see package ccall.
		s.Blocking, s.Out[0], s.Processor = stack.GaveWay, 0, 0
	case s.Busy == 1:
		// Go code made this call, and its frames hold the pointers.
		s.Blocking, pointers = stack.GaveWay, 0
	default:
		s.Busy, s.Blocking = 1, stack.GaveWayInStub
		// A stub of contract 1 or 2 may look only at the thread's count of signals, which it
		// compares with a copy. To the runtime one more is a request that was not granted.
		atomic.AddInt32(m.Counter(goruntime.Layout.Mark+16), 1)
		s.Signals ^= 1 << 31
	}
	f.keep(0, MaxPointers, pointers)
	// Other threads read the mark of one in a system call, and could see half of it.
	*m.Word(goruntime.Layout.Mark) = 0
}

// keep sets the frame's pointers from first up to end: to the call's below count, and else to nil.
//
//go:nosplit
//go:norace
func (f *frame) keep(first, end, count uint32) {
	way := (*Way)(foreign.Pointer(f.way))
	arguments := uintptr(unsafe.Pointer(f)) + unsafe.Sizeof(*f) + linkageSize
	for i := first; i < end && i < MaxPointers; i++ {
		var pointer uintptr
		if i < count {
			pointer = *(*uintptr)(foreign.Pointer(arguments + uintptr(way.Offsets[i])))
		}
		f.pointers[i] = pointer
	}
}

// entered follows entersyscall. To the profiler the call is now one of cgo's.
//
//lint:ignore U1000 called from assembly
//go:nosplit
//go:norace
func entered(c *call) {
	m := c.g.Thread()
	*m.Counter(goruntime.Layout.Cgo)++
	if goruntime.Layout.Libcall != 0 {
		*m.Word(goruntime.Layout.Libcall + 8) = 0
	}
}

// leaving comes before exitsyscall, with no processor.
//
//lint:ignore U1000 called from assembly
//go:nosplit
//go:norace
func leaving(f *frame) {
	s, way := (*stack.Stack)(foreign.Pointer(f.stack)), (*Way)(foreign.Pointer(f.way))
	if way.Kind == C {
		// Whole collections may pass before there is a processor.
		f.keep(way.Arguments, way.Arguments+way.Results, MaxPointers)
		s.Blocking = 0
		s.Release()
	}
	*goruntime.G(goruntime.Goroutine()).Thread().Counter(goruntime.Layout.Cgo)--
}
