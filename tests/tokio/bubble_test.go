//go:build go1.25

package tokio

import (
	"testing"
	"testing/synctest"
	"time"
)

// This file comes first, so that the runtime starts here. Its threads must not keep the bubble from ending.
func TestRuntimeStartsInABubble(t *testing.T) {
	defer time.AfterFunc(100*time.Second, func() { panic("the bubble does not end") }).Stop()
	synctest.Test(t, func(t *testing.T) {
		if got, err := DoubleElsewhere(t.Context(), 4); got != 8 || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
		if err := Sleep(t.Context(), time.Millisecond); err != nil {
			t.Error(err)
		}
	})
}
