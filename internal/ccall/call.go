//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

var errNil = errors.New("rustgo: call of a nil C function pointer")

// CheckFunction panics if fn is nil.
func CheckFunction(fn uintptr) {
	if fn == 0 {
		panic(errNil)
	}
}

// Call runs fn(a, b, c) on the current P's stack, and prepares t for the next call.
func (t *Table) Call(fn, a, b, c unsafe.Pointer, addresses *Addresses) {
	CheckFunction(uintptr(fn))
	if runtime.GOOS == "windows" && !goruntime.Layout.OK {
		runAsSyscall(fn, a, b, c, addresses)
		return
	}
	s := pinStack()
	if fastPaths() {
		t.remember(s)
	}
	mark := markOffset()
	addresses.follow()
	run(s, fn, a, b, c, mark)
	goruntime.ProcUnpin()
}

// Block runs fn(a) as a system call, so that the scheduler and the collector go on.
func Block(fn, a unsafe.Pointer, addresses *Addresses) {
	if runtime.GOOS == "windows" && !goruntime.Layout.OK {
		runAsSyscall(fn, a, nil, nil, addresses)
		return
	}
	s := acquire(blockingPool())
	addresses.follow()
	if goruntime.Race {
		blockUncounted(s, fn, a)
	} else {
		block(s, fn, a)
	}
}

// blockUncounted is block with no coverage counter inside the system call.
//
//go:nosplit
//go:norace
func blockUncounted(s *stack.Stack, fn, a unsafe.Pointer) {
	s.Blocking = 1
	if goruntime.Layout.OK {
		goruntime.EnterSyscall()
		addToThread(goruntime.Layout.Cgo, 1)
		run(s, fn, a, nil, nil, 0)
		addToThread(goruntime.Layout.Cgo, -1)
		goruntime.ExitSyscall()
	} else {
		goruntime.EnterSyscall()
		run(s, fn, a, nil, nil, 0)
		goruntime.ExitSyscall()
	}
	s.Blocking = 0
	s.Release()
}

// block releases s. The goroutine's stack stays put, so a may point into it.
//
//go:nosplit
//go:norace
func block(s *stack.Stack, fn, a unsafe.Pointer) {
	goruntime.EnterSyscall()
	s.Blocking = 1
	// The profiler treats this as a cgo call. Other threads would read a mark while it changes.
	if goruntime.Layout.OK {
		addToThread(goruntime.Layout.Cgo, 1)
	}
	run(s, fn, a, nil, nil, 0)
	if goruntime.Layout.OK {
		addToThread(goruntime.Layout.Cgo, -1)
	}
	s.Blocking = 0
	s.Release()
	goruntime.ExitSyscall()
}

// run calls fn(a, b, c) on s, and sets the profiler's mark unless its offset is 0.
//
//go:noescape
func run(s *stack.Stack, fn, a, b, c unsafe.Pointer, mark uintptr)

// addToThread adds to the int32 at an offset in the current m.
func addToThread(offset uintptr, delta int32)
