package rt

import (
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/host"
)

// Rust wakes waiters through the OS, with no Go code, so waiting takes a thread.
// To keep a crowd on one lock from taking a thread each, they pass through a
// gate one at a time. Those behind it have, to the OS, merely not arrived yet.
type gate struct {
	// turn is no channel, which would belong to the first waiter's synctest bubble.
	turn    sync.Mutex
	waiters int
}

type condition struct {
	address uintptr
	value   uint32
}

var gates struct {
	sync.Mutex
	open map[condition]*gate
}

// wait sleeps while the uint32 at address, in Rust's memory, has the given value,
// for at most nanos nanoseconds unless that is negative. It may return early.
func wait(address uintptr, value uint32, nanos int64) {
	// A mutex has no timeout, so a timed wait takes its own thread.
	if nanos < 0 {
		key := condition{address, value}
		g := arrive(key)
		defer g.leave(key)
		g.turn.Lock()
		defer g.turn.Unlock()
	}
	if atomic.LoadUint32((*uint32)(foreign(address))) == value {
		host.Sleep(address, value, nanos)
	}
}

func arrive(key condition) *gate {
	gates.Lock()
	defer gates.Unlock()
	g := gates.open[key]
	if g == nil {
		if gates.open == nil {
			gates.open = map[condition]*gate{}
		}
		g = new(gate)
		gates.open[key] = g
	}
	g.waiters++
	return g
}

func (g *gate) leave(key condition) {
	gates.Lock()
	defer gates.Unlock()
	if g.waiters--; g.waiters == 0 {
		delete(gates.open, key)
	}
}
