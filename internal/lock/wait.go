// Package lock waits for objects' locks, which Rust takes and frees, and tells when a
// wait would never end.
package lock

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/object"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/wait"
)

// The bits of an object's lock, which is in the rustgo crate.
const (
	lockWriter  = 1
	lockSleeper = 2 // Rust is to wake us when the lock is free
	lockGate    = 4 // Rust is to let no new call in
	lockReader  = 16
	lockReaders = lockBrief - lockReader
	lockBrief   = 1 << 29 // the writer is a few instructions from its end, and wakes nobody
)

// firstPatience is how long a call waits before it holds up newer ones.
const firstPatience = time.Millisecond

// longestSleep is the most that a lost wake can cost.
const longestSleep = int64(20 * time.Millisecond)

// A brief lock that stays taken for so many looks is that of a thread which the system has paused.
const briefSpins, briefSleep = 200, int64(100 * time.Microsecond)

// A Waiter waits, holding no Rust stack, for the objects that one call has
// found busy. The shim takes all its locks or none, so the waiter's job is to
// try again at a moment when all are free, and to bring that moment about.
type Waiter struct {
	wanted []wantedLock // in order of address
	Sleep  wait.Sleeper
	// ctx is nil unless the call is async.
	ctx context.Context

	patience time.Duration
}

type wantedLock struct {
	address   uintptr
	exclusive bool
}

func (l wantedLock) state() *atomic.Uint32 { return (*atomic.Uint32)(foreign.Pointer(l.address)) }

// valueOffset is where a cell, which starts with its lock, points to the object's value.
const valueOffset = 8

// closed reports that Rust has taken the value out for good. It may hold the lock for long after.
func (l wantedLock) closed() bool {
	return atomic.LoadUintptr((*uintptr)(foreign.Pointer(l.address+valueOffset))) == 0
}

// admits reports whether there is nothing to wait for.
func (l wantedLock) admits(state uint32) bool {
	return state&lockWriter == 0 && (!l.exclusive || state&lockReaders == 0) || l.closed()
}

func (l wantedLock) isBusy() bool { return !l.admits(l.state().Load()) }

// Await returns 0 when it is time to try again, or else the status that refuses
// the call. The arguments are those of the status "wait".
func (w *Waiter) Await(address, word uint64) (refused uint64) {
	if word&status.WaitBorrowers != 0 {
		return w.closeBorrowers(address)
	}
	if word&status.WaitPeeks != 0 {
		object.AllowPeeks(address)
	}
	if word&status.WaitNothing != 0 {
		return 0
	}
	lock := wantedLock{uintptr(address), word&status.WaitExclusive != 0}
	if lock.closed() {
		// The value's destructor may be waiting for this very call.
		return status.Refuse(numbers.ReasonClosed, int(word>>32))
	}
	if held, exclusive := heldByCaller(address); held {
		if exclusive || lock.exclusive {
			return status.Refuse(numbers.ReasonReentry, int(word>>32))
		}
		// Whoever closed the gate waits for our caller, which waits for us.
		lock.openGate()
		return 0
	}

	if lock.exclusive && lock.state().Load()&object.Peeked != 0 {
		object.EndPeeks(address)
	}

	// Most calls are short.
	for range 4 {
		if state := lock.state().Load(); state&lockGate != 0 {
			break
		} else if lock.admits(state) && len(w.wanted) == 0 {
			w.wanted = append(w.wanted, lock)
			return 0
		}
		runtime.Gosched()
	}

	at, known := slices.BinarySearchFunc(w.wanted, lock, func(a, b wantedLock) int { return cmp.Compare(a.address, b.address) })
	if !known {
		w.wanted = slices.Insert(w.wanted, at, lock)
	}
	// The call tries again after each turn, as a home may have passed to other objects meanwhile.
	if w.patience = max(w.patience, firstPatience); !w.takeTurn(w.patience) {
		w.patience = min(2*w.patience, time.Hour)
		if word&status.WaitPatient == 0 && lock.heldInPause(w.patience > patienceForPauses) {
			return status.Refuse(numbers.ReasonPaused, int(word>>32))
		}
	}
	return 0
}

// takeTurn goes to the head of each lock's queue, and reports whether the locks
// then became free. It waits politely first, and then as long again with the
// gates closed. It never keeps them closed for good, as a call that is inside
// may depend on one that is not.
func (w *Waiter) takeTurn(patience time.Duration) bool {
	for _, lock := range w.wanted {
		q := joinQueue(lock.address)
		defer q.leave(lock.address)
		if w.ctx == nil {
			q.head.Lock()
			defer q.head.Unlock()
		} else if q.asyncHead.enter(w.ctx) {
			defer q.asyncHead.leave()
		} else {
			return false
		}
	}
	if w.sleepAtGate() || w.sleepUntilFree(patience, 0) {
		return true
	}
	for _, lock := range w.wanted {
		lock.state().Or(lockGate)
		defer lock.openGate()
	}
	return w.sleepUntilFree(patience, lockGate)
}

// sleepUntilFree keeps the bit gate set, which a writer can clear by mistake as it leaves.
func (w *Waiter) sleepUntilFree(limit time.Duration, gate uint32) bool {
	deadline, spins := goruntime.Nanotime()+int64(limit), 0
	for i := 0; i < len(w.wanted); i++ {
		lock := w.wanted[i]
		state := lock.state().Load()
		if state&gate != gate {
			state = lock.state().Or(gate) | gate
		}
		if lock.admits(state) {
			continue
		}
		left := deadline - goruntime.Nanotime()
		if left <= 0 || w.cancelled() {
			return false
		}
		i = -1
		if state&lockBrief != 0 {
			if spins++; spins > briefSpins {
				w.Sleep(lock.address, state, min(left, briefSleep))
			}
			continue
		}
		// To save an atomic operation, Rust misses a sleeper who comes at the very instant that it
		// frees the lock or closes the object. The sleep then ends by its limit.
		if lock.state().CompareAndSwap(state, state|lockSleeper) && !lock.closed() {
			w.Sleep(lock.address, state|lockSleeper, min(left, longestSleep))
		}
	}
	return true
}

// A lockQueue lets the waiters for one lock take turns.
type lockQueue struct {
	// head is no channel, which would belong to the first waiter's synctest bubble.
	head sync.Mutex
	// asyncHead is the same for async calls, which queue among themselves.
	asyncHead turnstile
	members   int
}

var lockQueues struct {
	sync.Mutex
	byAddress map[uintptr]*lockQueue
}

// joinQueue returns a lock's queue, which lasts until leave.
func joinQueue(address uintptr) *lockQueue {
	lockQueues.Lock()
	q := lockQueues.byAddress[address]
	if q == nil {
		if lockQueues.byAddress == nil {
			lockQueues.byAddress = map[uintptr]*lockQueue{}
		}
		q = new(lockQueue)
		lockQueues.byAddress[address] = q
	}
	q.members++
	lockQueues.Unlock()
	return q
}

func (q *lockQueue) leave(address uintptr) {
	lockQueues.Lock()
	defer lockQueues.Unlock()
	if q.members--; q.members == 0 {
		delete(lockQueues.byAddress, address)
	}
}
