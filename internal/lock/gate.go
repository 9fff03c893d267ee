package lock

import (
	"time"

	"github.com/rustgo/rustgo/internal/wait"
)

// gateLimit ends a sleep at a gate that no wake of Go's reaches, as with the cgo backend in a synctest bubble.
const gateLimit = 100 * time.Millisecond

// sleepAtGate reports whether it has waited for a gate to open. Async calls and the others have a
// queue each, so the head of one can find the gate of the other's closed, even on a lock that admits it.
func (w *Waiter) sleepAtGate() bool {
	for _, lock := range w.wanted {
		if state := lock.state().Load(); state&lockGate != 0 && !lock.closed() {
			w.Sleep(lock.address, state, int64(gateLimit))
			return true
		}
	}
	return false
}

func (l wantedLock) openGate() {
	l.state().And(^uint32(lockGate))
	wait.Wake(l.address, wait.All)
}
