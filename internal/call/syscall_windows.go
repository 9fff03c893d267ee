//go:build amd64 || arm64

package call

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
)

// switchFromWindows is the address of switchTo in Windows' own convention.
var switchFromWindows uintptr

// needsSyscall reports whether Rust must be entered by advanceInSyscall. Without
// a mark, Windows' profiler crashes on a foreign stack unless the runtime itself
// made the call.
//
//go:nosplit
func needsSyscall() bool { return markOffset == 0 }

// advanceInSyscall is advance inside a syscall state that the runtime enters and
// leaves. Its own stack check pays for SyscallN's nosplit frames. From there on
// the goroutine's stack does not move until Rust has stopped.
//
//go:noinline
//go:norace
func (c *call) advanceInSyscall(s *stack.Stack, top uintptr) {
	raceRelease(c.entry.image)
	var shim uintptr
	if top != 0 {
		shim = c.entry.shim
		c.passArguments(s, top)
	}
	s.Blocking = stack.InSyscallN
	_, _, _ = syscall.SyscallN(switchFromWindows, uintptr(unsafe.Pointer(s)), shim)
	s.Blocking = 0
	if s.Request == 0 && s.Status == status.Done && !c.adopted {
		c.collect(s)
	}
	raceAcquire(c.entry.image)
}
