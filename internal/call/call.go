// Package call is the way from a Go func value into an image and back: the slow path, the
// routines that stubs leave by, and the loop that answers call-outs.
package call

import (
	"runtime"
	"unsafe"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/unwind"
)

// A call is one call on the slow path: every call that a stub does not see
// through by itself. It lives on the goroutine's stack.
type call struct {
	entry *Entry
	// registers and rest hold the words that Go passed in registers and on the stack.
	registers *[registerWords]uint64
	rest      unsafe.Pointer
	results   *[registerWords]uint64
	// pointers holds the pointer of each of the entry's buffers. Here the collector
	// sees them, and they follow the goroutine's stack when it moves.
	pointers [maxPointers]unsafe.Pointer
	// reserved is the stack to begin on, if the caller has acquired one.
	reserved *stack.Stack
	// spare holds the copies of arguments that are too large for the Rust stack.
	spare unsafe.Pointer
	// panics is nil unless a panic has begun in Rust.
	panics *unwind.Watch
	// shortcut is the way to the callback that Rust called last, if relay may take it.
	shortcut codec.Shortcut

	blocking bool
	// copied reports that Rust has copies of the buffers on the goroutine's stack.
	copied bool
	// paused reports that Rust has called out.
	paused bool
	// unwinding reports that a callback has panicked.
	unwinding bool
	// lent reports that this is a part of another call, on a grown stack. That one owns panics.
	lent bool
	// adopted reports that another goroutine waits to take the outcome.
	adopted bool
	// done reports that the outcome is taken, and the Rust stack given back.
	done bool
}

// enterFunc lets assembly call enter with arguments in registers.
//
//lint:ignore U1000 used by assembly
var enterFunc = enter

// enter is the slow path's first Go code. s is nil for a new call, and otherwise
// the stack on which a stub began it. The words that are pointers are still
// plain numbers, so the goroutine's stack must not move until they are copied.
//
//go:nosplit
//go:norace
func enter(e *Entry, registers *[registerWords]uint64, rest unsafe.Pointer, s *stack.Stack) {
	var c call
	c.entry, c.registers, c.rest, c.results = e, registers, rest, registers
	c.blocking = e.spec.Blocking
	if s != nil && !c.blocking {
		// A generated stub saves the registers in the caller's frame, after the other words.
		c.registers = (*[registerWords]uint64)(unsafe.Add(rest, 8*max(e.words-registerWords, 0)))
	}
	for i := range e.buffers {
		c.pointers[i] = foreign.Pointer(uintptr(*c.word(e.buffers[i].word)))
	}
	if s != nil && s.Request != 0 && !c.blocking && len(e.buffers) > 0 {
		settlePauseFunc((*call)(foreign.Pointer(uintptr(unsafe.Pointer(&c)))), s)
	}
	c.run(s)
	runtime.KeepAlive(&c)
}

//go:nosplit
//go:norace
//go:nocheckptr
func (c *call) word(index int) *uint64 {
	if index < registerWords {
		return &c.registers[index]
	}
	return (*uint64)(unsafe.Add(c.rest, 8*(index-registerWords)))
}

// run sees the call through. s is as for enter.
func (c *call) run(s *stack.Stack) {
	e := c.entry
	if s != nil {
		c.drive(s)
	} else {
		if e != &e.image.osMain {
			e.image.ensureStarted()
			e.prepared.Do(e.prepare)
		}
		if e.shim == 0 {
			panic(unsupportedCPU{e.image})
		}
		s = c.begin()
	}
	if !c.done {
		c.conclude(s)
	}
}

// begin calls the shim, and returns its stack once it has returned.
func (c *call) begin() *stack.Stack {
	e := c.entry
	if goruntime.Race {
		c.raceAccesses()
	}
	s := c.reserved
	if c.reserved = nil; s == nil {
		s = e.image.pool.Acquire()
	}
	s.Entry, s.WayOffset = uintptr(unsafe.Pointer(e)), unsafe.Offsetof(e.way)
	c.blocking = e.mustBlock()
	if !c.blocking && e.stub != 0 {
		growStack(int(e.room))
	}
	top := uintptr(unsafe.Pointer(s))
	if c.copied = false; !e.direct && len(e.buffers) > 0 {
		top = c.copyAside(s)
	}
	makeRoom()
	if c.advance(s, top); !c.done {
		c.drive(s)
	}
	// A hand-over disarms the entry, until a call would have needed none.
	if !c.blocking && !(c.paused && c.copied) {
		e.arm()
	}
	return s
}

// advance runs Rust until it returns or calls out. If top is not 0 it starts the
// shim, with its frames below top; otherwise it resumes a paused call.
//
// Nothing here may move the goroutine's stack, into which Rust may be pointing.
//
//go:nosplit
//go:norace
func (c *call) advance(s *stack.Stack, top uintptr) {
	if needsSyscall() {
		c.advanceInSyscall(s, top)
		return
	}
	var shim uintptr
	if top != 0 {
		shim = c.entry.shim
		c.passArguments(s, top)
	}
	raceRelease(c.entry.image)
	inSyscall := c.blocking && !goruntime.Race
	switch {
	case inSyscall:
		s.Blocking = 1
		goruntime.EnterSyscall()
		switchTo(s, shim)
	case c.blocking:
		// One run of statements has no coverage counter inside it.
		s.Blocking = 1
		goruntime.EnterSyscall()
		switchTo(s, shim)
		goruntime.ExitSyscall()
	default:
		goruntime.NoteProcessor()
		switchTo(s, shim)
	}
	s.Blocking = 0
	// Give the stack back first: the goroutine may now wait long for a processor.
	if s.Request == 0 && s.Status == status.Done && !c.adopted {
		c.collect(s)
	}
	if inSyscall {
		goruntime.ExitSyscall()
	}
	raceAcquire(c.entry.image)
}

// passArguments lays the shim's words out below top, for switchTo.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *call) passArguments(s *stack.Stack, top uintptr) {
	e := c.entry
	s.ForeignSP = (top - 8*uintptr(max(e.words+1, cRegisterWords))) &^ 15
	words := (*[len(s.Words)]uint64)(foreign.Pointer(s.ForeignSP))
	for i := range e.words {
		words[i] = *c.word(i)
	}
	for i := range e.buffers {
		address := uint64(uintptr(c.pointers[i]))
		if c.copied && s.Words[i] != 0 {
			address = s.Words[i] &^ notCopiedBack
		}
		words[e.buffers[i].word] = address
	}
	words[e.words] = uint64(uintptr(unsafe.Pointer(&s.Out)))
}

// collect takes the results of a call that went well, and gives the stack back.
//
//go:nosplit
//go:norace
func (c *call) collect(s *stack.Stack) {
	if c.copied {
		c.copyBack(s)
	}
	c.results[0] = s.Value
	if results := c.entry.spec.Results; results > 1 {
		for i := range results {
			c.results[i] = s.Out[i]
		}
	}
	c.done = true
	s.Release()
}
