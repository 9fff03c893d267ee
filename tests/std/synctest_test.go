//go:build go1.25

package std

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// Rust's clock is the real one, so a bubble's must not cut its waits short, nor stretch them.
func TestATimeLimitInABubble(t *testing.T) {
	deadline(t)
	synctest.Test(t, func(t *testing.T) {
		before := time.Now()
		if !NewTickets().TimesOut(5*time.Millisecond) || !time.Now().Equal(before) {
			t.Error("the wait ended early, or moved the bubble's clock")
		}
	})
}

func TestWakesCrossBubbles(t *testing.T) {
	deadline(t)
	for _, give := range givers {
		// A ticket goes round two bubbles and a goroutine that is in none.
		ring := []*Tickets{NewTickets(), NewTickets(), NewTickets()}
		give(t, ring[0])
		play := func(i int) {
			for round := range 100 {
				ring[i].Take(round%2 == 0)
				give(t, ring[(i+1)%len(ring)])
			}
		}
		var players sync.WaitGroup
		players.Go(func() { play(0) })
		players.Go(func() { synctest.Test(t, func(*testing.T) { play(1) }) })
		players.Go(func() { synctest.Test(t, func(*testing.T) { play(2) }) })
		players.Wait()
	}
}
