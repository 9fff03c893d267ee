package call

import (
	"fmt"
	"runtime"
	"strconv"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/unwind"
	"github.com/rustgo/rustgo/internal/wait"
)

// drive answers call-outs until the shim on s has returned. Rust holds no
// pointer into this goroutine's stack, so ordinary Go code can run meanwhile.
func (c *call) drive(s *stack.Stack) {
	if !c.done && s.Request != 0 {
		c.paused = true
		c.answerAll(s)
	}
	if c.panics != nil {
		c.printCaught(s)
	}
}

//go:nosplit
func pending(s *stack.Stack) *services.Request {
	return (*services.Request)(foreign.Pointer(s.Request))
}

// answerAll is drive's loop. If a callback panics or exits its goroutine, the Rust frames must unwind
// before the Go frames above them do, so a deferred function then sees the call through.
func (c *call) answerAll(s *stack.Stack) {
	returned := false
	defer func() {
		if returned {
			return
		}
		r := pending(s)
		if r.Service != numbers.ServiceCallback {
			// Rust cannot unwind from any other service. Under go test, os.Exit(0) panics.
			stack.Fatal(c.entry.spec.Name + " cannot go on: " + fmt.Sprint(recover()))
		}
		if r.Unwind == 0 {
			r.Unwind = unwind.Token(recover())
		}
		c.unwinding, c.shortcut = true, codec.Shortcut{}
		makeRoom()
		c.advance(s, 0)
		if c.drive(s); !c.done && !c.adopted {
			c.conclude(s)
		}
	}()
	for !c.done && s.Request != 0 {
		makeRoom()
		if hasRelay && !c.blocking && markOffset != 0 && !goruntime.Race {
			if relay(c, s); s.Request == 0 {
				break
			}
		} else {
			c.answer(s)
		}
		c.advance(s, 0)
	}
	returned = true
}

// answer serves the request on s, and returns what mayGoOn then does.
//
//go:nosplit
func (c *call) answer(s *stack.Stack) bool {
	r := pending(s)
	// A thread that waits must not keep a callback alive.
	c.shortcut = codec.Shortcut{}
	switch {
	case r.Service != numbers.ServiceCallback:
		c.serve(r)
	case c.unwinding:
		// Panicking again from the deferred function keeps the callback's frames in the crash
		// report. That nests, so it is not worth it once Rust has swallowed a panic.
		serveCatching(r)
	default:
		c.shortcut = codec.Serve(&r.Args, wait.Sleep)
	}
	return c.mayGoOn()
}

func (c *call) serve(r *services.Request) {
	if c.panics != nil && (r.Service == numbers.ServiceAbort || r.Service == numbers.ServiceExit) {
		c.panics.End(nil, 0)
	}
	if r.Service == numbers.ServiceSpawn {
		c.entry.image.pool.NoteWish(uintptr(r.Args[2]))
	}
	switch {
	case r.Service == numbers.ServiceWait:
		wait.ServeWait(&r.Args)
	case r.Service == numbers.ServiceWake:
		wait.ServeWake(&r.Args)
	case r.Service == numbers.ServicePanicking:
		c.notePanic(r)
	case r.Service == numbers.ServiceAbort:
		stack.Fatal(string(foreign.Bytes(foreign.Pointer(uintptr(r.Args[0])), uintptr(r.Args[1]))))
	case r.Service == numbers.ServiceForget:
		unwind.Forget(r.Args[0])
	case r.Service == numbers.ServiceYield:
		runtime.Gosched()
	case r.Service == numbers.ServiceShareThreads:
		c.entry.image.sharesThreads.Store(true)
	case r.Service == numbers.ServiceSpawn && r.Args[1] != 0 && c.isAwaited():
		services.Serve(c.borrower(), r)
	case r.Service >= numbers.FirstSystemService:
		services.Serve(guest{c.entry.image}, r)
	default:
		stack.Fatal(c.entry.spec.Name + " asked for the unknown service " + strconv.FormatUint(r.Service, 10))
	}
}

// serveCatching turns a callback's panic into its answer. A Goexit gets one too, but goes on.
func serveCatching(r *services.Request) {
	returned := false
	defer func() {
		if !returned {
			r.Unwind = unwind.Token(recover())
		}
	}()
	codec.Serve(&r.Args, wait.Sleep)
	returned = true
}
