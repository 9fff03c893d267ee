//go:build go1.25

package futures

import (
	"context"
	"runtime"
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
