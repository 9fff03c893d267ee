//go:build (darwin || windows) && (amd64 || arm64)

package host

import "github.com/rustgo/rustgo/internal/goruntime"

// A system library needs more stack than a nosplit function has, so these calls
// borrow the thread's own. Where that cannot be found, waiters poll.

// waitFunction is the address of wait(address, value, timeout).
var waitFunction uintptr

// Wait sleeps while the uint32 at addr has the given value, for at most nanos
// nanoseconds unless that is negative. It may return early. Call it between
// EnterSyscallBlock and ExitSyscall: it is nosplit, and holds its thread.
//
//go:nosplit
//go:norace
func Wait(addr uintptr, value uint32, nanos int64) {
	if nanos == 0 || goruntime.Layout.SystemSP == 0 {
		return
	}
	callOnSystemStack(goruntime.Layout.SystemSP, waitFunction, addr, uintptr(value), timeoutFor(nanos))
}

// CanSleep reports whether Wait and Sleep ever do.
func CanSleep() bool { return goruntime.Layout.SystemSP != 0 }

// Sleep is Wait inside a syscall state of its own, which has no coverage counter inside it.
//
//go:nosplit
//go:norace
func Sleep(addr uintptr, value uint32, nanos int64) {
	if timeout := timeoutFor(nanos); nanos == 0 || goruntime.Layout.SystemSP == 0 {
		goruntime.EnterSyscallBlock()
		goruntime.ExitSyscall()
	} else {
		goruntime.EnterSyscallBlock()
		callOnSystemStack(goruntime.Layout.SystemSP, waitFunction, addr, uintptr(value), timeout)
		goruntime.ExitSyscall()
	}
}

//go:nosplit
//go:norace
func timeoutFor(nanos int64) uintptr {
	if nanos <= 0 {
		return noTimeout
	}
	return uintptr(min((nanos-1)/timeoutUnit+1, 1<<31))
}

// Wake ends one or all Waits on addr, as the table's wake does. It is nosplit,
// and may be called inside or outside a syscall state.
//
//go:nosplit
//go:norace
func Wake(addr uintptr, all bool) {
	const wake = 7
	if goruntime.Layout.SystemSP == 0 {
		return
	}
	var flag uintptr
	if all {
		flag = 1
	}
	callOnSystemStack(goruntime.Layout.SystemSP, functions[wake], addr, flag, 0)
}

// callOnSystemStack calls a function of the table's convention below g0's saved
// stack pointer, which is at the given offset. It must run on a goroutine.
func callOnSystemStack(offset, function, a, b, c uintptr)
