// Package goruntime holds every assumption that rustgo makes about Go's
// runtime. Each is checked at start-up; docs/runtime.md lists them.
package goruntime

import "unsafe"

// Offsets that assembly uses as constants, once Layout vouches for them.
const (
	offsetStackLo    = 0  // g.stack.lo
	offsetStackHi    = 8  // g.stack.hi
	offsetStackGuard = 16 // g.stackguard0
	offsetM          = 48 // g.m
	offsetG0         = 0  // m.g0
)

// Offsets describes the runtime's private structures. An offset is 0 when its
// check failed.
type Offsets struct {
	// OK reports Bounds, that g.m is at 48 and p.id is an int32 at 0, and that
	// P, Mark, Cgo and, on Windows, Libcall are set.
	OK bool
	// Bounds reports that g.stack.lo, g.stack.hi and g.stackguard0 are at 0, 8
	// and 16.
	Bounds bool
	// P is the offset of m.p.
	P uintptr
	// Mark is the offset of m.vdsoSP, which m.vdsoPC follows at +8 and the
	// uint32 m.preemptGen at +16.
	Mark uintptr
	// Cgo is the offset of the int32 m.ncgo. While it is positive inside a
	// syscall state, the profiler starts from the caller of EnterSyscall.
	Cgo uintptr
	// Locks is the offset of the int32 m.locks, and Current that of m.curg. They
	// are set if a call in flight may enter a system call. So are, on Windows,
	// Handle, the offset of m.thread, and Holder, that of p.m.
	Locks, Current, Handle, Holder uintptr
	// Secret is the offset of the bool m.signalSecret, on a Go that has it. While that
	// is set, entersyscall erases the thread's signal stack.
	Secret uintptr
	// Libcall is the offset of m.libcallpc, which m.libcallsp follows at +8 and
	// m.libcallg at +16. It is set on Windows only.
	Libcall uintptr
	// SystemSP is the offset of g.sched.sp. When it is set, g.m is at 48 and
	// m.g0 at 0, and the thread's own stack is free below g0.sched.sp.
	SystemSP uintptr
	// Signal is the offset of m.gsignal. When it is set, so is Bounds, and g.m
	// is at 48.
	Signal uintptr
	// Coroutine is for [Paused].
	Coroutine CoroutineOffsets
}

// CoroutineOffsets are those of g.startpc, g.atomicstatus, g.waitreason, g.goid and g.parentGoid, or all 0.
type CoroutineOffsets struct{ Start, Status, Reason, ID, Parent uintptr }

// Layout is what start-up found. It never changes afterwards.
var Layout Offsets

// The runtime promises to keep each function below linkable, with this
// signature: see go.dev/issue/67401.

// EnterSyscall tells the scheduler that the goroutine is leaving Go. Until the
// same function calls ExitSyscall, only nosplit code without write barriers may
// run, and the goroutine's stack does not move.
//
// With [Race], no coverage counter may run either, since it would enter the race detector
// without a P. Every function, branch, blank line and comment can start one.
//
//go:linkname EnterSyscall runtime.entersyscall
func EnterSyscall()

// EnterSyscallBlock is EnterSyscall, and gives the P away at once.
//
//go:linkname EnterSyscallBlock runtime.entersyscallblock
func EnterSyscallBlock()

// ExitSyscall waits for a P and returns the goroutine to Go.
//
//go:linkname ExitSyscall runtime.exitsyscall
func ExitSyscall()

// ProcPin forbids preemption until ProcUnpin, and returns the id of the P.
//
//go:linkname ProcPin runtime.procPin
func ProcPin() int

// ProcUnpin undoes ProcPin.
//
//go:linkname ProcUnpin runtime.procUnpin
func ProcUnpin()

// Nanotime reads the monotonic clock. It is nosplit.
//
//go:linkname Nanotime runtime.nanotime
func Nanotime() int64

// Throw stops the program as the runtime's own fatal errors do: it prints the
// message and tracebacks, obeys GOTRACEBACK, and cannot be recovered.
//
//go:linkname Throw runtime.throw
func Throw(message string)

// Move copies size bytes that hold no pointers. Unlike copy, it stays nosplit
// when the race detector is on.
//
//go:linkname Move runtime.memmove
//go:noescape
func Move(to, from unsafe.Pointer, size uintptr)
