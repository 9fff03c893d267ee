// Package stack supplies the large, guarded stacks that foreign code runs on.
package stack

import "unsafe"

// HeaderOffset is the distance from a stack's header up to its top.
const HeaderOffset = 4096

// Stack is the header of a foreign stack. It lives in the stack's own mapping,
// which the collector does not scan, so it must hold no Go pointer. Foreign
// frames grow down from its address, which is 16-byte aligned.
//
// Generated stubs use the fields up to Signals by offset: never move them.
type Stack struct {
	// Busy is non-zero while a call that can lose its P owns the stack. A call
	// that cannot be preempted uses its P's stack without setting it.
	Busy uint32
	// Blocking is non-zero while the owner is inside entersyscall.
	Blocking uint32

	// GoSP, GoBP and GoPC are the stack pointer, frame pointer and link register
	// with which Go entered the assembly routine that switched here. On amd64
	// GoSP points to the return address, and GoPC is not used.
	GoSP, GoBP, GoPC uintptr

	// Entry is the address of the rt.Entry whose stub switched here, or 0.
	Entry uintptr
	// Value and Status are what a Rust shim returned.
	Value, Status uint64
	// Request is the address of a paused call's request, or 0.
	Request uintptr
	// Out receives results of more than one word.
	Out [8]uint64
	// Signals is the thread's count of preemption signals when the call began.
	Signals uint32

	// ForeignSP is where a paused call saved its registers.
	ForeignSP uintptr
	// Mark is the address of the profiler's mark that the running call set.
	Mark uintptr
	// Calls counts calls through the slow path, to time only some of them.
	Calls uint64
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
	// next links all stacks of the process, for the fault handler.
	next *Stack
	// task is the word of a func value that the pool keeps alive.
	task uintptr
}

// The header shares its page with 2048 bytes that belong to foreign code.
const _ = uint(HeaderOffset - 2048 - unsafe.Sizeof(Stack{}))

// InSyscallN is the value of Stack.Blocking when, on Windows, the routine that
// switched was called through syscall.SyscallN, and so not by Go code.
const InSyscallN = 2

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
