//go:build amd64 || arm64

package native

import (
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Go's monitor thread, which preempts goroutines, sleeps while the program is idle. An ordinary system
// call wakes it, so a server pays for the wake of a thread with nearly every message. A raw call does
// not, but Rust might then run on with nothing to preempt it.
//
// The monitor never sleeps past a timer. So calls are raw only during a lease, which a timer ends.

const (
	// leaseTime is as long as the monitor pauses anyway in a busy program.
	leaseTime = 10 * time.Millisecond
	// callsPerLease spares a program that makes few calls a timer for each.
	callsPerLease = 32
)

var lease struct {
	// held is set only while the timer is pending, or its func is about to run.
	held  atomic.Bool
	calls atomic.Uint32

	sync.Mutex
	timer *time.Timer
}

// renew begins a lease, or lengthens it. A timer that stays far off also costs Go's poller less.
func renew() {
	lease.Lock()
	defer lease.Unlock()
	// If the monitor is asleep already, the caller's ordinary call wakes it to see the timer.
	if lease.held.Store(true); lease.timer == nil {
		lease.timer = time.AfterFunc(leaseTime, func() { lease.held.Store(false) })
	} else {
		lease.timer.Reset(leaseTime)
	}
}

// Quick is Long for a call that never waits, and takes little time.
//
//go:uintptrescapes
func Quick(function, a, b, c, d, e, f uintptr) (uintptr, error) {
	held := lease.held.Load()
	if lease.calls.Add(1)%callsPerLease == 0 && !goruntime.InBubble() {
		renew()
	}
	if held {
		switch result, _, err := syscall.RawSyscall6(function, a, b, c, d, e, f); err {
		case 0:
			return result, nil
		case syscall.EINTR:
		default:
			return 0, err
		}
	}
	return Long(function, a, b, c, d, e, f)
}
