package lock

import (
	"cmp"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// A sequence that iter.Pull has paused keeps its locks, and Go does not record who will resume it.
// That is most likely the goroutine that called Pull, which must therefore not wait. It may be any
// other, so none waits for ever.

// patienceForPauses is that of a Waiter which has waited for twice as long.
const patienceForPauses = time.Second

// heldInPause reports whether a paused sequence is in the way that this goroutine began, or else
// that any did.
func (l wantedLock) heldInPause(byAnyone bool) bool {
	if !l.isBusy() {
		return false
	}
	self := Caller()
	return anyVisit(func(v Visit) bool {
		if held, exclusive := v.holds(uint64(l.address)); !held || !exclusive && !l.exclusive {
			return false
		}
		// With the cgo backend another goroutine than the caller's runs the loop's body.
		paused, own := goruntime.Paused(cmp.Or(v.Origin, v.Goroutine), v.Goroutine, self)
		return paused && (own || byAnyone)
	})
}
