package stack

import (
	"runtime"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// To Rust a stack is a thread, and crates keep caches for the thread that came first. Go moves even a
// lone goroutine between Ps every few preemptions. So on amd64 its stack follows it.
//
// A stack in a slot has a user: the goroutine that took it last. Only the user may run on it or claim
// it, and only while it holds that slot's P. So the user knows, wherever it is, that no short call is on
// the stack, and may swap it into the slot of its new P: internal/call/seat_amd64.h does that.
//
// A stack's Seating locks its User, and the slot that holds it. Nobody waits for that lock.
const follows = runtime.GOARCH == "amd64"

// seat makes this goroutine the user of the stack in a slot, and returns that, so that it stays
// there. It returns nil if the stack is on the move. The goroutine is pinned to the slot's P.
//
//go:norace
func (p *Pool) seat(id int) *Stack {
	if !follows {
		return p.Slots[id]
	}
	s, self := p.Slots[id], uintptr(goruntime.Goroutine())
	if s == &empty || s.User == self {
		return s
	}
	if atomic.SwapUint32(&s.Seating, 1) != 0 {
		return nil
	}
	isThere := p.Slots[id] == s
	if isThere {
		s.Slot, s.User = uint32(id), self
	}
	if atomic.StoreUint32(&s.Seating, 0); !isThere {
		return nil
	}
	return s
}

// replace puts s in a slot, in place of the stack that seat returned.
//
//go:norace
func (p *Pool) replace(id int, old, s *Stack) {
	if follows {
		if old != &empty {
			old.User, old.P = 0, 0
		}
		s.Slot, s.User = uint32(id), uintptr(goruntime.Goroutine())
	}
	p.Slots[id] = s
}
