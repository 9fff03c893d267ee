package stack

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/upkeep"
)

// Slots is the number of Ps that can keep a stack at hand. GOMAXPROCS has no
// upper limit, so assembly must compare a P's id with it.
const Slots = 1024

// granule is a multiple of every supported page size.
const granule = 64 << 10

// A Pool is a set of stacks of one size. It lives as long as the process.
type Pool struct {
	// Slots holds each P's stack, and is never nil. Only the holder of a P touches
	// its slot, unless the stack [follows] its user. Code that cannot be preempted may run on the stack while its Busy
	// is 0; to go on without the P, it sets Busy to 1 first.
	Slots [Slots]*Stack
	// Advice ends the message about an overflow. Set it before the first call.
	Advice string
	// Task is what [Stack.Task] runs.
	Task func(*Stack)
	// Idle, if set, is given each stack that is about to be trimmed. Nothing runs on that meanwhile.
	Idle func(*Stack)

	// pOffset is goruntime.Layout.P, or 0 without Layout.OK.
	pOffset    uintptr
	size, mask uintptr
	opened     sync.Once

	mu sync.Mutex
	// wish is the largest size that NoteWish was given.
	wish uintptr
	// all only grows, and so do its stacks' tasks.
	all   []*Stack
	tasks []func()
	// evicted holds the stacks that are in no slot, busy or not, oldest first
	// but for removals. No call runs on one without setting Busy.
	evicted []*Stack
	// cursor is where the last search of evicted stopped.
	cursor int
}

// empty fills the slots that have no stack.
var empty = Stack{Busy: owned}

// NewPool returns a pool of stacks that each have size bytes, rounded up to
// 64 KiB. Until its first use it maps nothing, and leaves the process alone.
func NewPool(size uintptr) *Pool {
	if size > ^uintptr(0)>>2 {
		Fatal("the stack size exceeds the address space")
	}
	p := &Pool{size: (max(size, 1) + granule - 1) &^ (granule - 1)}
	p.mask = 1<<bits.Len(uint(p.size-1)) - 1
	if goruntime.Layout.OK {
		p.pOffset = goruntime.Layout.P
	}
	for i := range p.Slots {
		p.Slots[i] = &empty
	}
	return p
}

// Mask returns m such that (sp|m)+1 is the top of the stack that holds sp.
func (p *Pool) Mask() uintptr { return p.mask }

// Len returns how many stacks the pool has mapped.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.all)
}

// Acquire returns a stack with Busy set, which the caller must Release. If none can be had, it
// panics with an error that matches ErrExhausted.
func (p *Pool) Acquire() *Stack {
	if s := claimFree(p); s != nil {
		return s
	}
	s, err := p.TryAcquire()
	if err != nil {
		panic(err)
	}
	return s
}

// TryAcquire is Acquire, but returns that error.
func (p *Pool) TryAcquire() (s *Stack, err error) {
	s, was := p.claimSlot()
	if s != nil {
		// A stack in constant use is trimmed here, once for each sweep.
		if was == stale {
			s.discard()
		}
		return s, nil
	}
	if s = p.claimEvicted(searched); s == nil {
		s, err = p.grow()
	}
	if err != nil {
		if s = p.claimEvicted(math.MaxInt32); s == nil {
			return nil, err
		}
	}
	if old := p.install(s); old != &empty {
		p.mu.Lock()
		p.evicted = append(p.evicted, old)
		p.mu.Unlock()
		upkeep.Soon()
	}
	return s, nil
}

// claim takes a stack on which no call can be running unannounced, and returns
// its former state.
func (s *Stack) claim() (was uint32, ok bool) {
	was = atomic.LoadUint32(&s.Busy)
	return was, was != owned && was != trimming && atomic.CompareAndSwapUint32(&s.Busy, was, owned)
}

// claimSlot takes the current P's stack if it can. Holding the P orders the
// accesses to a slot, which the race detector cannot see.
//
//go:norace
func (p *Pool) claimSlot() (s *Stack, was uint32) {
	if id := goruntime.ProcPin(); id < Slots {
		if seated := p.seat(id); seated != nil {
			var ok bool
			if was, ok = seated.claim(); ok {
				s = seated
			}
		}
	}
	goruntime.ProcUnpin()
	return s, was
}

// install puts s in the current P's slot, and returns the stack left without one.
//
//go:norace
func (p *Pool) install(s *Stack) *Stack {
	if id := goruntime.ProcPin(); id < Slots {
		goruntime.NoteProcessor()
		if old := p.seat(id); old != nil {
			p.replace(id, old, s)
			s = old
		}
	}
	goruntime.ProcUnpin()
	return s
}

// searched is how many evicted stacks are looked at before another is mapped, so that thousands of
// paused calls do not slow the next one down.
const searched = 264

// claimEvicted takes an idle stack that is in no slot, or returns nil. It looks
// at the newest, which nested calls free first, and then at the others in turn.
func (p *Pool) claimEvicted(tries int) *Stack {
	const newest = 8
	p.mu.Lock()
	defer p.mu.Unlock()
	n := len(p.evicted)
	for try := range min(n, tries) {
		i := n - 1 - try
		if try >= newest {
			p.cursor = (p.cursor + 1) % (n - newest)
			i = p.cursor
		}
		s := p.evicted[i]
		if _, ok := s.claim(); ok {
			p.evicted[i] = p.evicted[n-1]
			p.evicted = p.evicted[:n-1]
			return s
		}
	}
	return nil
}

// NoteWish records that foreign code asked to grow into a stack of this size, for the message about an overflow.
func (p *Pool) NoteWish(size uintptr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wish = max(p.wish, size)
}
