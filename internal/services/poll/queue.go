//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/wait"
)

// ForEver is the limit of a wait that has none.
const ForEver = -1

// A Queue tells those who wait for a descriptor to look at it again. It must be on the heap.
type Queue struct {
	// changes is the word that Await sleeps on.
	changes  atomic.Uint32
	sleepers atomic.Int32

	mu sync.Mutex
	// listeners is replaced to change it, so that they are called with no lock held.
	listeners atomic.Pointer[[]listener]
}

// A listener waits for more than one descriptor. Its methods do not block.
type listener interface {
	Notify()
	closed()
}

func (q *Queue) queue() *Queue { return q }

func (q *Queue) current() []listener {
	if listeners := q.listeners.Load(); listeners != nil {
		return *listeners
	}
	return nil
}

func (q *Queue) add(l listener) {
	q.mu.Lock()
	defer q.mu.Unlock()
	listeners := append(slices.Clone(q.current()), l)
	q.listeners.Store(&listeners)
}

func (q *Queue) remove(l listener) {
	q.mu.Lock()
	defer q.mu.Unlock()
	listeners := slices.DeleteFunc(slices.Clone(q.current()), func(other listener) bool { return other == l })
	q.listeners.Store(&listeners)
}

// Notify says that something may have changed. Saying so needlessly does no harm.
func (q *Queue) Notify() {
	q.wake()
	for _, l := range q.current() {
		l.Notify()
	}
}

// wake is Notify for those in Await alone.
func (q *Queue) wake() {
	// A sleeper counts itself and then reads the word, so one of us sees the other.
	if q.changes.Add(1); q.sleepers.Load() != 0 {
		wait.Wake(uintptr(unsafe.Pointer(&q.changes)), wait.All)
	}
}

// HasListeners reports whether a poll or an epoll relies on Notify. One that comes later asks for
// itself what holds.
func (q *Queue) HasListeners() bool {
	return slices.ContainsFunc(q.current(), func(l listener) bool {
		i, ok := l.(*interest)
		return !ok || !i.delegated.Load()
	})
}

// Await calls done now and after each Notify, until it reports true or nanos have passed.
func (q *Queue) Await(nanos int64, done func() bool) bool {
	return q.await(nanos, func(int64) bool { return done() })
}

// await also tells done how long it may wait itself.
func (q *Queue) await(nanos int64, done func(left int64) bool) bool {
	var start int64
	if nanos > 0 {
		start = goruntime.Nanotime()
	}
	left := func() int64 {
		if nanos <= 0 {
			return nanos
		}
		return max(nanos-(goruntime.Nanotime()-start), 0)
	}
	for {
		seen := q.changes.Load()
		if done(left()) {
			return true
		}
		limit := left()
		if limit == 0 {
			return false
		}
		q.sleepers.Add(1)
		wait.SleepInGo(&q.changes, seen, limit)
		q.sleepers.Add(-1)
	}
}
