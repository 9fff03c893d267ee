package call

import (
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/host"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
)

// A stub passes Rust pointers into the goroutine's stack as they are. If Rust
// then calls out, that goroutine can run no ordinary Go code, which might move
// its stack. So it waits inside a system call, where the stack stays put, while
// a new goroutine adopts the call and sees it through.

// adoptionRoom is the stack that a switched stub with buffers makes sure of, so
// that enter and handOver can start a goroutine without growing it.
const adoptionRoom = 1024

// The words of a Rust stack's header that a handed-over call uses.
const (
	wordFinished = iota
	wordCaller
)

// settlePauseFunc hides settlePause from the linker, which would count its frames
// against the small allowance of nosplit code. They fit in adoptionRoom.
var settlePauseFunc = settlePause

// settlePause makes it safe for the stack to move under a call that paused in its stub.
//
//go:nosplit
//go:norace
func settlePause(c *call, s *stack.Stack) {
	if c.bytesOnStack() == 0 {
		return
	}
	// A wake is not worth a hand-over. Left without an answer, Rust posts it instead.
	for (*services.Request)(foreign.Pointer(s.Request)).Service == numbers.ServiceWake {
		if c.advance(s, 0); c.done || s.Request == 0 {
			return
		}
	}
	// A hand-over holds a thread. The slow path needs none, so it serves until
	// this one is over and calls do without.
	e := c.entry
	atomic.AddInt32(&e.handedOver, 1)
	atomic.StoreUintptr(&e.code, e.slow)
	handOver(s)
	atomic.AddInt32(&e.handedOver, -1)
}

// handOver has another goroutine finish the call paused on s, and waits for it.
//
//go:nosplit
//go:norace
func handOver(s *stack.Stack) {
	lo, _ := goruntime.StackBounds()
	finished := (*uint32)(unsafe.Pointer(&s.Words[wordFinished]))
	*finished = 0
	s.Words[wordCaller] = goruntime.Goroutine()
	// A pinned goroutine is not preempted, which is when its stack would shrink.
	goruntime.ProcPin()
	go s.Task()()
	goruntime.ProcUnpin()
	if now, _ := goruntime.StackBounds(); now != lo {
		stack.Fatal("the goroutine's stack moved under a paused Rust call; run with RUSTGO_DEBUG=fail=mark, and please report this")
	}

	goruntime.EnterSyscallBlock()
	for atomic.LoadUint32(finished) == 0 {
		host.Wait(uintptr(unsafe.Pointer(finished)), 0, -1)
	}
	goruntime.ExitSyscall()
	if s.Request != 0 {
		stack.Fatal("a paused Rust call was left unfinished; please report this")
	}
}

// adopt finishes a call that was handed over. Its goroutine comes from the caller's,
// and so has the same profiler labels and synctest bubble.
func adopt(s *stack.Stack) {
	// Deferred, because a callback may end this goroutine.
	defer func() {
		finished := (*uint32)(unsafe.Pointer(&s.Words[wordFinished]))
		atomic.StoreUint32(finished, 1)
		host.Wake(uintptr(unsafe.Pointer(finished)), true)
	}()
	// What the waiting goroutine's own callers hold must be refused here too.
	v := lock.Visit{Goroutine: goruntime.Goroutine(), Origin: s.Words[wordCaller], Proxy: true}
	v.Begin()
	defer v.End()
	c := call{entry: (*Entry)(foreign.Pointer(s.Entry)), blocking: true, adopted: true}
	c.drive(s)
}
