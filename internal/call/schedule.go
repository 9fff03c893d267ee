package call

import (
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
)

// A call starts out with its processor, and package preempt takes that away if the runtime asks
// for it. Where it could not, an entry that may loop is never armed, and blocks from the start.

// mustBlock reports whether Rust is to run inside a system call.
func (e *Entry) mustBlock() bool {
	return e.spec.Blocking || e.loops && (markOffset == 0 || !preempt.Ready())
}

// mayGoOn reports whether Rust may go on without blocking, which can change while a service waits.
// It cannot be preempted after its last call, so the P that it notes is the one that Rust then has.
//
//go:nosplit
func (c *call) mayGoOn() bool {
	c.blocking = c.blocking || c.entry.mustBlock()
	goruntime.NoteProcessor()
	return !c.blocking
}

// arm sends calls to the stub, unless the entry has handed a call over.
func (e *Entry) arm() {
	if e.stub == 0 || atomic.LoadUintptr(&e.code) == e.stub || atomic.LoadInt32(&e.handedOver) != 0 {
		return
	}
	atomic.StoreUintptr(&e.code, e.stub)
	// Whoever hands over counts that first, so one of us sees the other.
	if atomic.LoadInt32(&e.handedOver) != 0 {
		atomic.StoreUintptr(&e.code, e.slow)
	}
	if e.loops {
		e.fast.Confirm()
	}
}

// growStack makes the goroutine's stack hold n more bytes, so that the next
// call passes its stub's check.
//
//go:noinline
func growStack(n int) byte {
	var frame [256]byte
	if n > 0 {
		frame[n%len(frame)] = growStack(n - len(frame))
	}
	return frame[0]
}
