package rt

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/stack"
)

// The kinds of status that a shim returns.
const (
	statusDone = iota
	statusRefused
	statusOverlap
	statusPanic
	statusGoPanic
	statusWait
)

// A panicReport is what the Rust thread keeps of its last panic.
type panicReport struct {
	message, messageLen, file, fileLen, line, column, callers, callersLen uint64
}

// conclude acts on the status of a shim that has returned on s, and gives s back.
func (c *call) conclude(s *stack.Stack) {
	e := c.entry
	waiter := lockWaiter{sleep: wait}
	for ; !c.done; s = c.again() {
		status, value := s.Status, s.Value
		switch status & 0xff {
		case statusDone:
			c.collect(s)
		case statusRefused:
			err := refusal(e.spec.Arguments, e.spec.Name, status, value)
			s.Release()
			panic(err)
		case statusOverlap:
			s.Release()
			c.separate(int(status >> 32))
		case statusPanic:
			p := (*panicReport)(foreign(uintptr(value))).read()
			c.collect(s)
			panic(p)
		case statusGoPanic:
			c.collect(s)
			takeToken(value).carryOn()
		case statusWait:
			s.Release()
			c.refuseIf(waiter.await(value, status), status&waitFallible != 0)
		default:
			stack.Fatal(e.spec.Name + " returned the unknown status " + strconv.FormatUint(status, 16))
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
		panic(refusal(spec.Arguments, spec.Name, refused, 0))
	}
}

// read copies the report, which is valid only while the caller holds its stack.
func (r *panicReport) read() *rustgo.Panic {
	text := func(address, size uint64) string { return string(bytesAt(foreign(uintptr(address)), uintptr(size))) }
	p := &rustgo.Panic{Line: int(r.line), Column: int(r.column)}
	// An empty Rust slice has a small address, which must never be held as a pointer.
	if r.messageLen > 0 {
		p.Message = text(r.message, r.messageLen)
	}
	if r.fileLen > 0 {
		p.File = text(r.file, r.fileLen)
	}
	if r.callersLen > 0 {
		p.Callers = slices.Clone(unsafe.Slice((*uintptr)(foreign(uintptr(r.callers))), r.callersLen))
	}
	return p
}
