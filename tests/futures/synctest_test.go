//go:build go1.25

package futures

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestAsyncInABubble(t *testing.T) {
	gate := begin(t)
	synctest.Test(t, func(t *testing.T) {
		// The bubble's clock stands still while a call is pending.
		pending := func(call func(context.Context) error) (func() error, context.CancelFunc) {
			ctx, cancel := context.WithCancel(background)
			before := Waiting(gate)
			result := start(func() error { return call(ctx) })
			for Waiting(gate) == before {
				runtime.Gosched()
			}
			return result, cancel
		}
		for _, call := range []func(context.Context) error{
			func(ctx context.Context) error { return Pass(ctx, gate) },
			func(ctx context.Context) error { _, err := Stay(ctx, gate); return err },
		} {
			result, cancel := pending(call)
			cancel()
			equal(t, result(), context.Canceled)
			result, cancel = pending(call)
			OpenOnThread(gate, 1)
			equal(t, result(), nil)
			cancel()
		}
	})
}

func TestStreamInABubble(t *testing.T) {
	begin(t)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(background)
		// With the cgo backend the loop's body is outside the bubble, and cannot cancel.
		var began atomic.Bool
		result := start(func() (last error) {
			for _, last = range Count(ctx, nil, 1<<62) {
				began.Store(true)
				runtime.Gosched()
			}
			return last
		})
		for !began.Load() {
			runtime.Gosched()
		}
		cancel()
		equal(t, result(), context.Canceled)
	})
}

func TestMethodsFutureIsDroppedOutsideItsBubble(t *testing.T) {
	begin(t)
	a := account(t, 0)
	var started atomic.Pointer[Prefetch]
	var listens atomic.Bool
	closed := start(func() error {
		until(func() bool { return started.Load() != nil && listens.Load() })
		return started.Load().Close()
	})
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Bool
		started.Store(PrefetchKept(a, loader(func(ctx context.Context) uint8 {
			done := ctx.Done()
			listens.Store(true)
			<-done
			ended.Store(true)
			return 0
		})))
		for !ended.Load() {
			runtime.Gosched()
		}
	})
	equal(t, closed(), nil)
}
