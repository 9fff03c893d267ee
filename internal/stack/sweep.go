package stack

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Idle stacks give back their pages in two steps: one sweep marks a free stack
// stale, and the next trims it unless it was claimed in between.
//
// A timer sweeps the evicted stacks. A stack in a slot may carry a short call
// that began before the mark. Such a call cannot be preempted, so it is over
// once the world has stopped: those stacks are swept after collections, which
// even an idle program has every two minutes.

const (
	// sweepInterval is the least time between two sweeps of either kind.
	sweepInterval = time.Second
	// timedSweeps is how often the timer fires after an eviction. It must stop,
	// since a pending timer hides a deadlock from the runtime.
	timedSweeps = 8
)

var (
	poolsMu sync.Mutex
	pools   []*Pool // only grows

	// timer is made at start-up so that it belongs to no synctest bubble.
	timer      *time.Timer
	sweepsLeft atomic.Int32
)

func init() {
	timer = time.AfterFunc(time.Hour, func() {
		for _, p := range allPools() {
			p.sweepEvicted()
		}
		if sweepsLeft.Add(-1) > 0 {
			timer.Reset(sweepInterval)
		}
	})
	timer.Stop()
}

func register(p *Pool) {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if pools = append(pools, p); len(pools) == 1 {
		sweepAfterCollection(goruntime.Nanotime())
	}
}

func allPools() []*Pool {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	return pools
}

// sweepSoon keeps the timer going.
func sweepSoon() {
	if sweepsLeft.Load() != timedSweeps && sweepsLeft.Swap(timedSweeps) == 0 {
		timer.Reset(sweepInterval)
	}
}

// sweepAfterCollection arranges the next sweep of all stacks. An object made
// now is finalized only after the world has stopped at least once more.
func sweepAfterCollection(last int64) {
	runtime.SetFinalizer(new(*byte), func(**byte) {
		if now := goruntime.Nanotime(); now-last >= int64(sweepInterval) {
			last = now
			for _, p := range allPools() {
				p.sweepAll()
			}
		}
		sweepAfterCollection(last)
	})
}

// sweepAll requires that the world has stopped since it last ran.
func (p *Pool) sweepAll() {
	p.mu.Lock()
	all := p.all
	p.mu.Unlock()
	for _, s := range all {
		if s.age() {
			s.trim()
		}
	}
}

func (p *Pool) sweepEvicted() {
	for i := 0; ; i++ {
		// The lock keeps the stack from moving to a slot while it ages.
		p.mu.Lock()
		if i >= len(p.evicted) {
			p.mu.Unlock()
			return
		}
		s := p.evicted[i]
		due := s.age()
		p.mu.Unlock()
		if due {
			s.trim()
		}
	}
}

// age moves an idle stack one step on, and reports whether the caller must trim it.
func (s *Stack) age() bool {
	return !atomic.CompareAndSwapUint32(&s.Busy, free, stale) &&
		atomic.CompareAndSwapUint32(&s.Busy, stale, trimming)
}

func (s *Stack) trim() {
	s.discard()
	atomic.StoreUint32(&s.Busy, trimmed)
}
