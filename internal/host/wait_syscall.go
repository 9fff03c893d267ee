//go:build (linux || freebsd) && (amd64 || arm64)

package host

import "github.com/rustgo/rustgo/internal/goruntime"

// Wait sleeps while the uint32 at addr has the given value, for at most nanos
// nanoseconds unless that is negative. It may return early. Call it between
// EnterSyscallBlock and ExitSyscall: it is nosplit, and holds its thread.
func Wait(addr uintptr, value uint32, nanos int64)

// CanSleep reports whether Wait and Sleep ever do.
func CanSleep() bool { return true }

// Sleep is Wait inside a syscall state of its own.
//
//go:nosplit
//go:norace
func Sleep(addr uintptr, value uint32, nanos int64) {
	goruntime.EnterSyscallBlock()
	Wait(addr, value, nanos)
	goruntime.ExitSyscall()
}

// Wake ends one or all Waits on addr, as the table's wake does. It is nosplit,
// and may be called inside or outside a syscall state.
func Wake(addr uintptr, all bool)
