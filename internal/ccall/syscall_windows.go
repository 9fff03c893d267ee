//go:build amd64 || arm64

package ccall

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// runAsSyscall serves when the runtime's layout is unknown. Without a mark, Windows'
// profiler crashes on a foreign stack unless the runtime itself made the call.
func runAsSyscall(fn, a, b, c unsafe.Pointer, addresses *Addresses) {
	s := acquire(blockingPool())
	s.Blocking = stack.InSyscallN
	args := [...]unsafe.Pointer{unsafe.Pointer(s), fn, a, b, c}
	routine := runFromCAddress()
	addresses.follow()
	_, _, _ = syscall.SyscallN(routine, uintptr(unsafe.Pointer(&args)))
	s.Blocking = 0
	s.Release()
}

// runFromCAddress returns a C function that calls run with an array of its arguments.
func runFromCAddress() uintptr
