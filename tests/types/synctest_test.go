//go:build go1.25

package types

import (
	"context"
	"testing"
	"testing/synctest"
)

// The runtime stops the program if a goroutine outside the bubble touches the context's channel.
// The cgo backend serves every callback on such a goroutine.
func TestAContextFromABubble(t *testing.T) {
	started := make(chan struct{})
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-started; cancel() }()
		equal(t, Spin(ctx, func() { close(started) }), context.Canceled)
		equal(t, Spin(ctx, func() {}), context.Canceled)
	})
}
