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

// Call prepares t so that the next call takes a stack from the bank, and then does as Block does.
func (t *Table) Call(bank *Bank, fn, a, b, c unsafe.Pointer, addresses *Addresses) {
	CheckFunction(uintptr(fn))
	if bank.usable() {
		t.remember(bank)
	}
	Block(fn, a, b, c, addresses)
}

// Block runs fn(a, b, c) as a system call, so that the scheduler and the collector go on.
func Block(fn, a, b, c unsafe.Pointer, addresses *Addresses) {
	if runtime.GOOS == "windows" && !goruntime.Layout.OK {
		runAsSyscall(fn, a, b, c, addresses)
		return
	}
	s := acquire(blockingPool())
	addresses.follow()
	if goruntime.Race {
		blockUncounted(s, fn, a, b, c)
	} else {
		block(s, fn, a, b, c)
	}
}

// blockUncounted is block with no coverage counter inside the system call.
//
//go:nosplit
//go:norace
func blockUncounted(s *stack.Stack, fn, a, b, c unsafe.Pointer) {
	s.Blocking = 1
	if goruntime.Layout.OK {
		goruntime.EnterSyscall()
		addToThread(goruntime.Layout.Cgo, 1)
		run(s, fn, a, b, c)
		addToThread(goruntime.Layout.Cgo, -1)
		goruntime.ExitSyscall()
	} else {
		goruntime.EnterSyscall()
		run(s, fn, a, b, c)
		goruntime.ExitSyscall()
	}
	s.Blocking = 0
	s.Release()
}

// block releases s. The goroutine's stack stays put, so the arguments may point into it.
//
//go:nosplit
//go:norace
func block(s *stack.Stack, fn, a, b, c unsafe.Pointer) {
	goruntime.EnterSyscall()
	s.Blocking = 1
	// The profiler treats this as a cgo call. Other threads would read a mark while it changes.
	if goruntime.Layout.OK {
		addToThread(goruntime.Layout.Cgo, 1)
	}
	run(s, fn, a, b, c)
	if goruntime.Layout.OK {
		addToThread(goruntime.Layout.Cgo, -1)
	}
	s.Blocking = 0
	s.Release()
	goruntime.ExitSyscall()
}

// run calls fn(a, b, c) on s, inside a system call.
//
//go:noescape
func run(s *stack.Stack, fn, a, b, c unsafe.Pointer)

// addToThread adds to the int32 at an offset in the current m.
func addToThread(offset uintptr, delta int32)
