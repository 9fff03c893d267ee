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
	// A sleeper counts itself and then reads the word, so one of us sees the other.
	if q.changes.Add(1); q.sleepers.Load() != 0 {
		wait.Wake(uintptr(unsafe.Pointer(&q.changes)), wait.All)
	}
	for _, l := range q.current() {
		l.Notify()
	}
}

// Await calls done now and after each Notify, until it reports true or nanos have passed.
func (q *Queue) Await(nanos int64, done func() bool) bool {
	var start int64
	if nanos > 0 {
		start = goruntime.Nanotime()
	}
	for left := nanos; ; {
		seen := q.changes.Load()
		if done() {
			return true
		}
		if nanos > 0 {
			left = max(nanos-(goruntime.Nanotime()-start), 0)
		}
		if left == 0 {
			return false
		}
		q.sleepers.Add(1)
		wait.SleepInGo(&q.changes, seen, left)
		q.sleepers.Add(-1)
	}
}
