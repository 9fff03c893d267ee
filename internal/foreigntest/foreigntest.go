//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

// Package foreigntest stands in for generated stubs and foreign code in the
// tests of internal/stack and internal/host. Only tests import it.
package foreigntest

//lint:file-ignore U1000 used by assembly

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// Functions in the System V or AAPCS64 convention.
var (
	// Dig(size, value) stores value in each 1024 bytes of size bytes of stack,
	// going down, and returns how many of those words it then finds changed.
	Dig uintptr
	// Load(address) returns the word there.
	Load uintptr
	// Illegal executes an undefined instruction.
	Illegal uintptr
	// Trap executes a breakpoint.
	Trap uintptr
	// Divide(n) divides by n, which faults for 0 on amd64.
	Divide uintptr
)

// frame is what the assembly reads and writes.
type frame struct {
	function, a, b, c uintptr
	// stack is nil for a direct call.
	stack *stack.Stack
	// pool, if set, supplies the stack, the way that a fast stub takes it.
	pool *stack.Pool
	// p, mark and libcall are Layout's offsets, or 0 to set no mark.
	p, mark, libcall uintptr
	// thread receives g.m.
	thread uintptr

	result uintptr
	// damage is not 0 if the function changed a callee-saved register.
	damage uintptr
}

// For the assembly.
const (
	goSP  = unsafe.Offsetof(stack.Stack{}.GoSP)
	goBP  = unsafe.Offsetof(stack.Stack{}.GoBP)
	goPC  = unsafe.Offsetof(stack.Stack{}.GoPC)
	slots = stack.Slots
)

// call leaves f.stack nil, and calls nothing, if f.pool has no free stack.
//
//go:noescape
func call(f *frame)

func newFrame(s *stack.Stack, function uintptr, args []uintptr) frame {
	var a [3]uintptr
	copy(a[:], args)
	l := &goruntime.Layout
	return frame{function: function, a: a[0], b: a[1], c: a[2], stack: s, p: l.P, mark: l.Mark, libcall: l.Libcall}
}

func (f *frame) finish() uintptr {
	if f.damage != 0 {
		panic("the function changed a callee-saved register")
	}
	return f.result
}

// Call runs a function on s, or on the goroutine's stack if s is nil, with the
// profiler's mark set.
func Call(s *stack.Stack, function uintptr, args ...uintptr) uintptr {
	f := newFrame(s, function, args)
	call(&f)
	return f.finish()
}

// CallUnmarked is Call without the mark.
func CallUnmarked(s *stack.Stack, function uintptr, args ...uintptr) uintptr {
	f := newFrame(s, function, args)
	f.mark = 0
	call(&f)
	return f.finish()
}

// CallFast runs a function on the P's stack without setting Busy, if it can.
func CallFast(p *stack.Pool, function uintptr, args ...uintptr) uintptr {
	f := newFrame(nil, function, args)
	if goruntime.Layout.OK {
		f.pool = p
		call(&f)
	}
	if f.stack == nil {
		f.pool, f.stack = nil, p.Acquire()
		call(&f)
		f.stack.Release()
	}
	return f.finish()
}

// CallBlocking runs a function inside a syscall state.
func CallBlocking(p *stack.Pool, function uintptr, args ...uintptr) uintptr {
	f := newFrame(p.Acquire(), function, args)
	blocking(&f)
	return f.finish()
}

//go:nosplit
//go:norace
func blocking(f *frame) {
	goruntime.EnterSyscall()
	f.stack.Blocking = 1
	call(f)
	f.stack.Blocking = 0
	f.stack.Release()
	goruntime.ExitSyscall()
}
