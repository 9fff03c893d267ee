// Package wait puts goroutines to sleep on words in Rust's memory.
package wait

import (
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/host"
)

// Rust wakes waiters through the OS, with no Go code, so waiting takes a thread.
// To keep a crowd on one lock from taking a thread each, they pass through a
// turnstile one at a time. Those behind it have, to the OS, merely not arrived yet.
type turnstile struct {
	// turn is no channel, which would belong to the first waiter's synctest bubble.
	turn    sync.Mutex
	waiters int
}

type condition struct {
	address uintptr
	value   uint32
}

var turnstiles struct {
	sync.Mutex
	open map[condition]*turnstile
}

// A Sleeper is Sleep, or its counterpart in the cgo backend.
type Sleeper func(address uintptr, value uint32, nanos int64)

// Sleep sleeps while the uint32 at address, in Rust's memory, has the given value,
// for at most nanos nanoseconds unless that is negative. It may return early.
func Sleep(address uintptr, value uint32, nanos int64) {
	// A mutex has no timeout, so a timed wait takes its own thread.
	if nanos < 0 {
		key := condition{address, value}
		t := arrive(key)
		defer t.leave(key)
		t.turn.Lock()
		defer t.turn.Unlock()
	}
	if atomic.LoadUint32((*uint32)(foreign.Pointer(address))) == value {
		host.Sleep(address, value, nanos)
	}
}

func arrive(key condition) *turnstile {
	turnstiles.Lock()
	defer turnstiles.Unlock()
	t := turnstiles.open[key]
	if t == nil {
		if turnstiles.open == nil {
			turnstiles.open = map[condition]*turnstile{}
		}
		t = new(turnstile)
		turnstiles.open[key] = t
	}
	t.waiters++
	return t
}

func (t *turnstile) leave(key condition) {
	turnstiles.Lock()
	defer turnstiles.Unlock()
	if t.waiters--; t.waiters == 0 {
		delete(turnstiles.open, key)
	}
}
