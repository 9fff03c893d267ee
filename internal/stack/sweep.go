package stack

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/upkeep"
)

// Idle stacks give back their pages in two steps: one sweep marks a free stack
// stale, and the next trims it unless it was claimed in between.
//
// A timer sweeps the evicted stacks. A stack in a slot may carry a short call
// that began before the mark. Such a call cannot be preempted, so it is over
// once the world has stopped: those stacks are swept after collections.

// Release cannot start the timer, so that waits for a burst of evicted stacks to become free. Rust
// threads may wait for good, so it gives up once their number has stood for some rounds.
const burst, patience = 64, 60

// lastInUse is the number that the timer found last, and standing in how many rounds it has.
var lastInUse, standing int

var (
	poolsMu sync.Mutex
	pools   []*Pool // only grows

	sweeping sync.Once
)

func register(p *Pool) {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	pools = append(pools, p)
	sweeping.Do(func() { upkeep.Add(sweep) })
}

func allPools() []*Pool {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	return pools
}

// All yields the stacks of all pools.
func All() iter.Seq[*Stack] {
	return func(yield func(*Stack) bool) {
		for _, p := range allPools() {
			for _, s := range p.stacks() {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (p *Pool) stacks() []*Stack {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.all
}

func sweep(collected bool) (unfinished bool) {
	if collected {
		for _, p := range allPools() {
			p.sweepAll()
		}
		return false
	}
	inUse := 0
	for _, p := range allPools() {
		inUse += p.sweepEvicted()
	}
	if standing++; inUse != lastInUse {
		lastInUse, standing = inUse, 0
	}
	return inUse >= burst && standing < patience
}

// sweepAll requires that the world has stopped since it last ran.
func (p *Pool) sweepAll() {
	for _, s := range p.stacks() {
		if s.age() {
			p.trim(s)
		}
	}
}

// sweepEvicted returns how many of those stacks are in use.
func (p *Pool) sweepEvicted() (inUse int) {
	for i := 0; ; i++ {
		// The lock keeps the stack from moving to a slot while it ages.
		p.mu.Lock()
		if i >= len(p.evicted) {
			p.mu.Unlock()
			return inUse
		}
		s := p.evicted[i]
		due := s.age()
		p.mu.Unlock()
		if due {
			p.trim(s)
		} else if atomic.LoadUint32(&s.Busy) == owned {
			inUse++
		}
	}
}

// age moves an idle stack one step on, and reports whether the caller must trim it.
func (s *Stack) age() bool {
	return !atomic.CompareAndSwapUint32(&s.Busy, free, stale) &&
		atomic.CompareAndSwapUint32(&s.Busy, stale, trimming)
}

func (p *Pool) trim(s *Stack) {
	if p.Idle != nil {
		p.Idle(s)
	}
	s.discard()
	atomic.StoreUint32(&s.Busy, trimmed)
}
