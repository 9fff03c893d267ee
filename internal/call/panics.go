package call

import (
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/unwind"
)

// notePanic answers the service "panicking".
func (c *call) notePanic(r *services.Request) {
	if c.panics == nil {
		c.panics = new(unwind.Watch)
	}
	// Threads and constructors run as calls of the OS layer, which has no status for a panic.
	c.panics.Note(&r.Args, c.entry != &c.entry.image.osMain)
}

// printCaught prints the panics that Rust has caught, once the shim on s has returned.
func (c *call) printCaught(s *stack.Stack) {
	panics := c.panics
	switch c.panics = nil; {
	case !c.done && s.Status&0xff == status.Panic:
		panics.End(status.ReadPanic(s.Value), 0)
	case !c.done && s.Status&0xff == status.GoPanic:
		panics.End(nil, s.Value)
	default:
		panics.End(nil, 0)
	}
}
