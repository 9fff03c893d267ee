//go:build amd64 || arm64

package rt

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// switchFromWindows is the address of switchTo in Windows' own convention.
var switchFromWindows uintptr

// needsSyscall reports whether Rust must be entered by switchInSyscall. Without
// a mark, Windows' profiler crashes on a foreign stack unless the runtime itself
// made the call.
//
//go:nosplit
func needsSyscall() bool { return markOffset == 0 }

// switchInSyscall is switchTo inside a syscall state that the runtime enters and
// leaves. The goroutine's stack does not move before Rust has stopped.
//
//go:nosplit
//go:norace
func switchInSyscall(s *stack.Stack, shim uintptr) {
	s.Blocking = stack.InSyscallN
	_, _, _ = syscall.SyscallN(switchFromWindows, uintptr(unsafe.Pointer(s)), shim)
}
