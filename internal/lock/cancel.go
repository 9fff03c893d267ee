package lock

import (
	"context"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/wait"
)

// NewCancellable returns a Waiter for an async call. Its Await returns 0 early once ctx has ended.
func NewCancellable(ctx context.Context) *Waiter {
	return &Waiter{ctx: ctx, Sleep: func(address uintptr, value uint32, nanos int64) bool {
		return !wait.SleepUnless(ctx, address, value, nanos)
	}}
}

func (w *Waiter) cancelled() bool { return w.ctx != nil && w.ctx.Err() != nil }

// A turnstile is a mutex that a waiter can give up on. Its word is one of these.
type turnstile struct{ atomic.Uint32 }

const (
	open = iota
	taken
	awaited
)

func (t *turnstile) address() uintptr { return uintptr(unsafe.Pointer(t)) }

// enter reports false if ctx has ended first.
func (t *turnstile) enter(ctx context.Context) bool {
	defer runtime.KeepAlive(t)
	if t.CompareAndSwap(open, taken) {
		return true
	}
	for t.Swap(awaited) != open {
		if !wait.SleepUnless(ctx, t.address(), awaited, -1) {
			// This may have used up the wake that was the next waiter's due.
			wait.Wake(t.address(), 1)
			return false
		}
	}
	return true
}

func (t *turnstile) leave() {
	if t.Swap(open) == awaited {
		wait.Wake(t.address(), 1)
	}
}
