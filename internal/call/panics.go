package call

import (
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/unwind"
)

// notePanic answers the service "panicking".
func (c *call) notePanic(r *services.Request) {
	c.watch().Note(&r.Args, c.isAwaited())
}

func (c *call) watch() *unwind.Watch {
	if c.panics == nil {
		c.panics = new(unwind.Watch)
	}
	return c.panics
}

// isAwaited reports whether a Go caller could receive a panic. Threads and constructors run as calls
// of the OS layer, which has no status for one.
func (c *call) isAwaited() bool { return c.lent || c.entry != &c.entry.image.osMain }

// printCaught prints the panics that Rust has caught, once the shim on s has returned.
func (c *call) printCaught(s *stack.Stack) {
	panics := c.panics
	switch c.panics = nil; {
	case c.lent:
	case !c.done && s.Status&0xff == status.Panic:
		panics.End(status.ReadPanic(s.Value), 0)
	case !c.done && s.Status&0xff == status.GoPanic:
		panics.End(nil, s.Value)
	default:
		panics.End(nil, 0)
	}
}
