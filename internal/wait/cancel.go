package wait

import (
	"context"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// SleepUnless is Sleep for a caller that gives up when ctx ends, and then reports false. It serves
// both backends, and words in Go's heap too. The caller keeps the word alive.
func SleepUnless(ctx context.Context, address uintptr, value uint32, nanos int64) (wanted bool) {
	done := ctx.Done()
	switch {
	case closed(done):
		return false
	case goruntime.InBubble():
		sleepInBubble(ctx, address, value, nanos)
	case posting.Load():
		needCourier()
		park(address, value, nanos, done)
		dismissCourier()
	default:
		park(address, value, nanos, done)
	}
	return !closed(done)
}

func sleepInBubble(ctx context.Context, address uintptr, value uint32, nanos int64) {
	defer context.AfterFunc(ctx, ring)()
	sleepOnThread(address, value, nanos, ctx.Done())
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
