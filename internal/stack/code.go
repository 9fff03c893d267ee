package stack

import (
	"sync/atomic"
	"unsafe"
)

// code is a range of foreign machine code.
type code struct {
	start, end uintptr
	next       *code
	describe   func(pc uintptr) string
	// isStub says that, unless the mark is set, the stack and frame pointers are as Go passed them.
	isStub bool
}

// codes heads the list of registered code. Entries are only ever put in front,
// so the fault handler can walk it at any moment.
var codes unsafe.Pointer

// RegisterCode announces foreign code at [start, end), so that a fault in it is
// reported even when it runs on a goroutine's stack, provided that the
// profiler's mark is set. describe names the function at pc; it may be nil, or
// return "".
func RegisterCode(start, end uintptr, describe func(pc uintptr) string) {
	addCode(&code{start: start, end: end, describe: describe})
}

// RegisterStub is RegisterCode for code that Go calls, and that moves neither the stack pointer nor
// the frame pointer without setting the mark. A fault anywhere in it is reported.
func RegisterStub(start, end uintptr, name string) {
	addCode(&code{start: start, end: end, describe: func(uintptr) string { return name }, isStub: true})
}

func addCode(c *code) {
	catchFaults()
	for {
		c.next = (*code)(atomic.LoadPointer(&codes))
		if atomic.CompareAndSwapPointer(&codes, unsafe.Pointer(c.next), unsafe.Pointer(c)) {
			return
		}
	}
}

// InCode reports whether pc lies in registered code. A signal handler may call it.
//
//go:nosplit
//go:norace
func InCode(pc uintptr) bool {
	c := (*code)(atomic.LoadPointer(&codes))
	for c != nil && (pc < c.start || pc >= c.end) {
		c = c.next
	}
	return c != nil
}
