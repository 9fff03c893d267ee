//go:build go1.25

package calls

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// These calls pause with a buffer on their stack, so other goroutines finish many of them.
func TestAKeptCallbackRunsInItsCallersBubble(t *testing.T) {
	// A bubble's clock starts in 2000.
	year := func() byte { return byte(time.Now().Year()) }
	Keep(year)
	call := func() {
		for range 300 {
			var local [1]byte
			if fillByHandOver(local[:]); (local[0] == 2000%256) != (year() == 2000%256) {
				t.Error("the callback had another goroutine's clock")
				return
			}
		}
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(call)
		callers.Go(func() { synctest.Test(t, func(*testing.T) { call() }) })
	}
	callers.Wait()
}
