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
	for !c.done && s.Request != 0 {
		c.paused = true
		makeRoom()
		r := (*services.Request)(foreign.Pointer(s.Request))
		if r.Service == numbers.ServiceCallback && hasRelay && !c.blocking && markOffset != 0 && !goruntime.Race {
			relay(c, s)
			continue
		}
		if r.Service != numbers.ServiceCallback {
			c.serve(r)
		} else if finished := c.callback(s, r); finished {
			return
		}
		c.blocking = c.blocking || c.entry.mustBlock()
		c.advance(s, 0)
	}
	if c.panics != nil {
		c.printCaught(s)
	}
}

func (c *call) serve(r *services.Request) {
	if c.panics != nil && (r.Service == numbers.ServiceAbort || r.Service == numbers.ServiceExit) {
		c.panics.End(nil, 0)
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
	case r.Service >= numbers.FirstSystemService:
		c.serveSystem(r)
	default:
		stack.Fatal(c.entry.spec.Name + " asked for the unknown service " + strconv.FormatUint(r.Service, 10))
	}
}

// serveSystem answers one of the operating system's services. Rust cannot unwind from those,
// so no panic may get past its frames. os.Exit(0) is one, under go test.
func (c *call) serveSystem(r *services.Request) {
	defer func() {
		if value := recover(); value != nil {
			stack.Fatal(c.entry.spec.Name + " cannot go on: " + fmt.Sprint(value))
		}
	}()
	services.Serve(guest{c.entry.image}, r)
}

// callback runs Go code for Rust. If that panics or exits its goroutine, the
// Rust frames must unwind before the Go frames above them do: callback then sees
// the call through from a deferred function, and reports that it has finished.
func (c *call) callback(s *stack.Stack, r *services.Request) (finished bool) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if r.Unwind == 0 {
			r.Unwind = unwind.Token(recover())
		}
		c.unwinding, finished = true, true
		makeRoom()
		c.advance(s, 0)
		if c.drive(s); !c.done && !c.adopted {
			c.conclude(s)
		}
	}()
	// Panicking again from the deferred function keeps the callback's frames in the crash
	// report. That nests, so it is not worth it once Rust has swallowed a panic.
	if c.unwinding {
		serveCatching(r)
	} else {
		codec.Serve(&r.Args, wait.Sleep)
	}
	returned = true
	return false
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
