package call

import (
	"strconv"

	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/unwind"
	"github.com/rustgo/rustgo/internal/wait"
)

// conclude acts on the status of a shim that has returned on s, and gives s back.
func (c *call) conclude(s *stack.Stack) {
	e := c.entry
	waiter := lock.Waiter{Sleep: wait.Sleep}
	for ; !c.done; s = c.again() {
		word, value := s.Status, s.Value
		switch word & 0xff {
		case status.Done:
			c.collect(s)
		case status.Refused:
			err := status.Refusal(e.spec.Arguments, e.spec.Name, word, value)
			s.Release()
			panic(err)
		case status.Overlap:
			s.Release()
			c.separate(int(word >> 32))
		case status.Panic:
			p := status.ReadPanic(value)
			c.collect(s)
			panic(p)
		case status.GoPanic:
			c.collect(s)
			unwind.CarryOn(value)
		case status.Wait:
			s.Release()
			c.refuseIf(waiter.Await(value, word), word&status.WaitFallible != 0)
		default:
			stack.Fatal(e.spec.Name + " returned the unknown status " + strconv.FormatUint(word, 16))
		}
	}
}

// again calls the shim once more, unless the call is over.
func (c *call) again() *stack.Stack {
	if c.done {
		return nil
	}
	return c.begin()
}

// refuseIf ends the call if refused is a refusal's status: through its last
// result if it is fallible, and else with a panic.
func (c *call) refuseIf(refused uint64, fallible bool) {
	spec := &c.entry.spec
	switch {
	case refused == 0:
	case fallible:
		*c.results = [registerWords]uint64{}
		c.results[spec.Results-1] = refused
		c.done = true
	default:
		panic(status.Refusal(spec.Arguments, spec.Name, refused, 0))
	}
}
