// Package wait is the futex of Rust code: goroutines sleep on words in Rust's memory, and are
// woken by address. See docs/waiting.md.
package wait

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/foreign"
)

// All is the limit with which Wake leaves nobody asleep.
const All = 1<<31 - 1

// Addresses are spread over buckets. Assembly has the same hash.
const (
	bucketBits = 10
	multiplier = 0x1e3779b97f4a7c15
)

func bucketOf(address uintptr) int { return int(uint64(address) * multiplier >> (64 - bucketBits)) }

type bucket struct {
	sync.Mutex
	// oldest holds, for each address that is waited on, the head of a ring of waiters.
	oldest map[uintptr]*waiter
}

var buckets [1 << bucketBits]bucket

// A waiter is one sleep. Its bucket's lock guards the links, which are nil unless it is queued.
type waiter struct {
	address        uintptr
	next, previous *waiter
	// ready gets one value when the waiter is woken. If it is nil, the bell rings instead.
	ready chan struct{}
	woken atomic.Bool
	timer *time.Timer
}

var spare = sync.Pool{New: func() any { return &waiter{ready: make(chan struct{}, 1)} }}

// Park is Sleep for a word whose wakers all call Wake. The caller must be outside any synctest
// bubble, to which the pooled channel and timer would belong.
func Park(address uintptr, value uint32, nanos int64) (expired bool) {
	return park(address, value, nanos, nil)
}

// park also ends when done is closed.
func park(address uintptr, value uint32, nanos int64, done <-chan struct{}) (expired bool) {
	w := spare.Get().(*waiter)
	defer spare.Put(w)
	if !w.enqueue(address, value) {
		return false
	}
	if nanos < 0 && done == nil {
		<-w.ready
		return false
	}
	var limit <-chan time.Time
	if nanos >= 0 {
		if w.timer == nil {
			w.timer = time.NewTimer(time.Duration(nanos))
		} else {
			w.timer.Reset(time.Duration(nanos))
		}
		defer w.timer.Stop()
		limit = w.timer.C
	}
	select {
	case <-w.ready:
		return false
	case <-limit:
		expired = true
	case <-done:
	}
	if !w.withdraw() {
		<-w.ready
		return false
	}
	return expired
}

// enqueue reports false, and does nothing, if the word no longer has the value.
func (w *waiter) enqueue(address uintptr, value uint32) bool {
	index := bucketOf(address)
	b := &buckets[index]
	b.Lock()
	defer b.Unlock()
	// A waker changes the word and then reads the count, so one of us sees the other.
	box.waiters[index].Add(1)
	if atomic.LoadUint32((*uint32)(foreign.Pointer(address))) != value {
		box.waiters[index].Add(-1)
		return false
	}
	w.address = address
	if oldest := b.oldest[address]; oldest != nil {
		w.next, w.previous = oldest, oldest.previous
		w.previous.next, oldest.previous = w, w
		return true
	}
	if b.oldest == nil {
		b.oldest = map[uintptr]*waiter{}
	}
	w.next, w.previous, b.oldest[address] = w, w, w
	return true
}

// withdraw leaves the queue, and reports false if a waker was first.
func (w *waiter) withdraw() bool {
	b := &buckets[bucketOf(w.address)]
	b.Lock()
	defer b.Unlock()
	if w.next == nil {
		return false
	}
	b.remove(w)
	return true
}

func (b *bucket) remove(w *waiter) {
	if w.next == w {
		delete(b.oldest, w.address)
	} else if b.oldest[w.address] == w {
		b.oldest[w.address] = w.next
	}
	w.next.previous, w.previous.next = w.previous, w.next
	w.next, w.previous = nil, nil
	box.waiters[bucketOf(w.address)].Add(-1)
}

// Wake ends at most limit sleeps on address, oldest first, and returns how many. It never reads
// the word, which may be gone.
func Wake(address uintptr, limit int) (woken int) {
	b := &buckets[bucketOf(address)]
	b.Lock()
	defer b.Unlock()
	return b.wake(address, limit)
}

func (b *bucket) wake(address uintptr, limit int) (woken int) {
	for ; woken < limit; woken++ {
		w := b.oldest[address]
		if w == nil {
			break
		}
		if b.remove(w); w.ready != nil {
			w.ready <- struct{}{}
		} else {
			w.woken.Store(true)
			ring()
		}
	}
	return woken
}

// wakeEach is Wake for every address in the bucket.
func (b *bucket) wakeEach(limit int) {
	b.Lock()
	defer b.Unlock()
	for address := range b.oldest {
		b.wake(address, limit)
	}
}
