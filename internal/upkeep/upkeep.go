// Package upkeep runs the chores that give memory back: after collections, which even an idle
// program has every two minutes, and each second for a while after a burst.
package upkeep

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

const (
	// Interval is the least time between two rounds of the same kind.
	Interval = time.Second
	// timedRounds is how often the timer fires after Soon. It must stop, since a pending timer
	// wakes an idle program and hides a deadlock from the runtime.
	timedRounds = 8
)

// A Chore reports whether it wants more rounds soon. If collected is set, the world has stopped
// since it last ran with that set. No two chores run at once.
type Chore func(collected bool) (unfinished bool)

var (
	choresMu sync.Mutex
	chores   []Chore // only grows

	running sync.Mutex

	roundsLeft atomic.Int32
)

// timedRound runs on a timer, which is made anew so that a program that never needs one starts sooner.
func timedRound() {
	round(false)
	if roundsLeft.Add(-1) > 0 {
		time.AfterFunc(Interval, timedRound)
	}
}

// Add makes chore part of every round.
func Add(chore Chore) {
	choresMu.Lock()
	defer choresMu.Unlock()
	if chores = append(chores, chore); len(chores) == 1 {
		afterCollection(goruntime.Nanotime())
	}
}

// Soon keeps the timer going. While that runs, it costs one atomic load. It does nothing in a
// synctest bubble, to which the timer would belong.
func Soon() {
	if roundsLeft.Load() != timedRounds && !goruntime.InBubble() && roundsLeft.Swap(timedRounds) == 0 {
		time.AfterFunc(Interval, timedRound)
	}
}

// afterCollection arranges the next round of that kind. An object made now is finalized only
// after the world has stopped at least once more.
func afterCollection(last int64) {
	runtime.SetFinalizer(new(*byte), func(**byte) {
		if goruntime.Nanotime()-last >= int64(Interval) {
			round(true)
			last = goruntime.Nanotime()
		}
		afterCollection(last)
	})
}

func round(collected bool) {
	choresMu.Lock()
	all := chores
	choresMu.Unlock()

	running.Lock()
	defer running.Unlock()
	for _, chore := range all {
		if chore(collected) {
			Soon()
		}
	}
}
