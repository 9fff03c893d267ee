package object

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A collection gives up on cleanups and drops that do not get on for so many ticks: they may need a
// lock that one of its waiters holds. It has less patience once every drop has begun.
const patience, patienceForLast = 100, 10

// collectAndDrop runs a collection, waits for the drops that it makes due, and reports whether it
// found any object unreachable.
func collectAndDrop() (found bool) {
	flushNurseries()
	before, begun := drops.cleanups.Load(), new(atomic.Bool)
	runtime.AddCleanup(new(*byte), func(begun *atomic.Bool) { begun.Store(true) }, begun)
	runtime.GC()
	awaitCleanups(begun)
	awaitDrops()
	return drops.cleanups.Load() != before
}

// awaitCleanups waits until Go has begun on a collection's cleanups, and has stopped running ours.
func awaitCleanups(begun *atomic.Bool) {
	lastProgress := time.Now()
	for range patience {
		hadBegun, ran := begun.Load(), drops.cleanups.Load()
		// Go's goroutine for them may be at the back of the run queue.
		runtime.Gosched()
		time.Sleep(tick)
		if drops.cleanups.Load() != ran {
			lastProgress = time.Now()
		} else if hadBegun && !cleanupsAreQueued() || time.Since(lastProgress) > patience*tick {
			return
		}
	}
}

// cleanupsAreQueued reports false before Go 1.26, which does not tell.
func cleanupsAreQueued() bool {
	counts := readGauges("/gc/cleanups/queued:cleanups", "/gc/cleanups/executed:cleanups")
	return counts[0] > counts[1]
}

func awaitDrops() {
	due := drops.queued.Load()
	for idle, done := 0, drops.finished.Load(); done < due && idle < patience; idle++ {
		if idle >= patienceForLast && drops.started.Load() >= due {
			return
		}
		time.Sleep(tick)
		if now := drops.finished.Load(); now != done {
			idle, done = 0, now
		}
	}
}
