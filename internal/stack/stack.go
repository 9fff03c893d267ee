// Package stack supplies the large, guarded stacks that foreign code runs on.
package stack

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
)

// HeaderOffset is the distance from a stack's header up to its top.
const HeaderOffset = 4096

// Stack is the header of a foreign stack. It lives in the stack's own mapping,
// which the collector does not scan, so it must hold no Go pointer. Foreign
// frames grow down from its address, which is 16-byte aligned.
//
// Generated stubs use the fields up to Counted by offset: never move them.
type Stack struct {
	// Busy is non-zero while a call that can lose its P owns the stack. A call
	// that cannot be preempted uses its P's stack without setting it.
	Busy uint32
	// Blocking is non-zero while the owner is inside entersyscall, and says how it got there.
	Blocking uint32

	// GoSP, GoBP and GoPC are the stack pointer, frame pointer and link register
	// with which Go entered the assembly routine that switched here. On amd64
	// GoSP points to the return address, and GoPC is not used.
	GoSP, GoBP, GoPC uintptr

	// Entry is the address of what describes the running call, or 0. For Rust that is an rt.Entry.
	Entry uintptr
	// Value and Status are what a Rust shim returned.
	Value, Status uint64
	// Request is the address of a paused call's request, or 0.
	Request uintptr
	// Out receives results of more than one word.
	Out [8]uint64
	// Signals is where a stub of contract 1 or 2 keeps the thread's count of preemption signals.
	Signals uint32
	// Caller is, on arm64, a goroutine that has switched here: perhaps not the last one.
	Caller uintptr
	// User is the goroutine that may use the stack, on amd64: see [follows]. It is 0 outside a slot.
	// P is 0, or the address of the P whose slot holds the stack.
	User, P uintptr
	// Note is 0, or the address of an object's cell that the running call reads with no lock. Counted
	// is that address once Go has counted the call among the cell's readers.
	Note, Counted uintptr

	// Slot is the index of the user's slot, and Seating is 1 while either may change.
	Slot, Seating uint32

	// ForeignSP is where a paused call saved its registers.
	ForeignSP uintptr
	// WayOffset is the distance from Entry to the call's preempt.Way.
	WayOffset uintptr
	// Processor is one more than the id of the P that keeps the stack for C, or 0.
	Processor int
	// Words is the running call's own, for arguments and their copies.
	Words [72]uint64

	// G is the goroutine that switched here, or 0. On arm64 a routine whose callee
	// may change x28 sets it, so that a fault can find its way back.
	G uintptr
	// TEB holds, while a routine on Windows has replaced them, the thread's
	// StackBase, StackLimit and DeallocationStack. A fault puts them back unless
	// the first is 0.
	TEB [3]uintptr
	// Limit is the lowest usable address. The guard lies below it.
	Limit uintptr

	// guard is the lowest address of the guard.
	guard uintptr
	// task is the word of a func value that the pool keeps alive.
	task uintptr
}

// The header shares its page with the tray and its flag, and above those 2048 bytes that belong to foreign code.
const (
	_ = uint(HeaderOffset - numbers.TrayBelowTop - 8 - unsafe.Sizeof(Stack{}))
	_ = uint(numbers.TrayBelowTop - numbers.TraySize - 2048)
)

// Values of Stack.Blocking, beside 1 for a call that Go code made inside a system call.
const (
	// InSyscallN means that, on Windows, the routine that switched was called
	// through syscall.SyscallN, and so not by Go code.
	InSyscallN = 2
	// GaveWay means that the call entered its system call in flight.
	GaveWay = 3
	// GaveWayInStub is GaveWay for a call that had not set Busy itself.
	GaveWayInStub = 4
)

// GaveWayFrame is the size of the frame that such a call keeps below GoSP.
const GaveWayFrame = 256

// Values of Stack.Busy. Code outside this package tells only 0 from the rest,
// and stores only 0 and 1.
const (
	free     = iota
	owned    // a call has it
	stale    // nothing claimed it since the last sweep; a short call may still be on it
	trimming // its pages are being given back
	trimmed  // idle, and holds only its header
)

// Task returns a func that calls the pool's Task with s. It is made in advance, for
// callers that may not allocate.
//
//go:nosplit
//go:norace
func (s *Stack) Task() func() { return *(*func())(unsafe.Pointer(&s.task)) }

// Top returns the address just above the stack's mapping.
//
//go:nosplit
func (s *Stack) Top() uintptr { return uintptr(unsafe.Pointer(s)) + HeaderOffset }
