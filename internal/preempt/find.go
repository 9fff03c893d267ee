//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package preempt

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// A call is a foreign call whose thread has been interrupted. It holds addresses and no
// pointers, since no write barrier may run.
type call struct {
	g goruntime.G
	// sp, fp and lr are the registers with which Go entered the call's assembly.
	sp, fp, lr uintptr
	// stack is 0 for a call of kind Inline.
	stack, way uintptr

	// back is where the thread goes once it is in its system call, and own is what it needs there.
	back uintptr    //lint:ignore U1000 used by assembly
	own  [3]uintptr //lint:ignore U1000 used by assembly
}

// find describes the call that a thread with the given registers is in. It reports whether there
// is one, whether the runtime wants its processor, and whether it can give way at this point.
//
//go:nosplit
//go:norace
func (c *call) find(r *stack.Registers) bool {
	if s := stack.At(r.SP); s == nil && !c.findInline(r) || s != nil && !c.findOn(s, r) {
		return false
	}
	if c.g == 0 || !c.g.Asked() {
		return false
	}
	// No other call has this stack pointer, so the mark proves that c.g is this call's.
	m, layout, marked := c.g.Thread(), &goruntime.Layout, c.sp
	if runtime.GOARCH == "amd64" {
		marked += 8 // the return address
	}
	return m != 0 && *m.Word(layout.Current) == uintptr(c.g) && *m.Counter(layout.Locks) == 0 &&
		(*m.Word(layout.Mark) == marked || layout.Libcall != 0 && *m.Word(layout.Libcall + 8) == marked)
}

//go:nosplit
//go:norace
func (c *call) findInline(r *stack.Registers) bool {
	stub := (*Stub)(atomic.LoadPointer(&inlineStubs))
	for stub != nil && !stub.holds(r.PC) {
		stub = stub.next
	}
	c.g, c.sp, c.fp, c.lr = goruntime.G(r.G), r.SP, r.FP, r.LR
	c.stack, c.way = 0, uintptr(unsafe.Pointer(stub))
	return stub != nil
}

//go:nosplit
//go:norace
func (c *call) findOn(s *stack.Stack, r *stack.Registers) bool {
	if s.Entry == 0 || s.Blocking != 0 {
		return false
	}
	c.g, c.sp, c.fp, c.lr = goruntime.G(r.G), s.GoSP, s.GoBP, s.GoPC
	c.stack, c.way = uintptr(unsafe.Pointer(s)), s.Entry+s.WayOffset
	kind := Kind(atomic.LoadUint32((*uint32)(foreign.Pointer(c.way))))
	if runtime.GOARCH == "arm64" && runtime.GOOS != "windows" {
		// Only images and their stubs are sure to leave x28 alone.
		if kind == C {
			c.g = goruntime.G(s.G)
		} else if !stack.InCode(r.PC) {
			c.g = goruntime.G(s.Caller)
		}
	}
	return kind != Never && !(kind == OutsideStub && (*Stub)(foreign.Pointer(c.way)).holds(r.PC))
}
