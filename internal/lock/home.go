package lock

import (
	"time"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/wait"
)

// A home is the Rust thread of some objects that are not Send. It starts as a cell does, so a
// Waiter can wait for it.

// MayEnter reports whether this goroutine runs the callback for which a home has paused with token.
// If it does not, and waits is set, it returns when the home may be free.
func MayEnter(home, token uint64, waits bool, sleep wait.Sleeper) bool {
	// A detached visit can end or begin between two looks.
	if token != 0 && !runsBeside(home) && anyCaller(func(v Visit) bool { return v.Held == token }) && !runsBeside(home) {
		return true
	}
	// A loop that is in progress cannot be refused, so it polls for the pause that lets it in.
	if waits && (&Waiter{Sleep: sleep}).Await(home, status.WaitExclusive) != 0 {
		time.Sleep(poll)
	}
	return false
}

// nested is added to the home of a loop that has left it, but is still on top of its thread's stack.
const nested = 1

// Home returns that of the visit's call, or 0.
func (v Visit) Home() uint64 {
	if v.Held == 0 {
		return 0
	}
	return (*heldLocks)(foreign.Pointer(uintptr(v.Held))).home &^ nested
}

// IsInside reports whether a call in a home waits for this goroutine. No call that began there
// before that one can go on meanwhile.
func IsInside(home uint64) bool {
	return home != 0 && anyCaller(func(v Visit) bool { return v.Home() == home })
}
