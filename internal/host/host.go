//go:build linux && amd64

// Package host supplies the operating system's services that foreign code may
// use without running Go code: the host table of docs/contract.md.
//
// The table's functions are assembly in the System V or AAPCS64 convention on
// every OS. They run on a foreign stack, and preserve x18 and x28.
package host

import "sync"

// functions holds the addresses of the table's routines.
var functions [8]uintptr

var prepared sync.Once

// Table returns the host table. Index 0, pause, is left for the caller to fill.
func Table() [8]uintptr {
	prepared.Do(prepare)
	return functions
}

// Wait sleeps while the uint32 at addr has the given value, for at most nanos
// nanoseconds unless that is negative. It may return early. Call it between
// EnterSyscallBlock and ExitSyscall: it is nosplit, and holds its thread.
func Wait(addr uintptr, value uint32, nanos int64)

// Wake ends one or all Waits on addr, as the table's wake does. It is nosplit,
// and may be called inside or outside a syscall state.
func Wake(addr uintptr, all bool)
