package call

import (
	"math"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// An entry that may loop and has no attribute starts out blocking, and is timed.
// Each short call raises the limits below which its stub takes over. A call that
// keeps the runtime waiting all the same makes the entry blocking for good.
const (
	// shortCall is the most nanoseconds that a call may take to count as short.
	// Blocking adds about 1% to one that long.
	shortCall = 4000
	// A call that pauses lets the runtime in each time, so what counts is its
	// longest stretch. One of many is bound to meet an interrupt.
	shortStretch = 50_000
	// maxSize caps the size limit: a call that happened to return early must not
	// vouch for all inputs of its size.
	maxSize = 64 << 10
	// After alwaysTimed long calls, only one call in sampleEvery is timed.
	alwaysTimed = 16
	sampleEvery = 64

	// The runtime signals a thread until it yields: every 0.1 to 10 ms, or every
	// few microseconds when the collector wants to scan its stack. A call that
	// sat out this many signals was late. Assembly does the counting.
	//lint:ignore U1000 used by assembly
	lateSignals, lateScanSignals = 4, 256
)

// arm sends calls to the stub, unless the entry has stalled or has handed a call over.
func (e *Entry) arm() {
	if e.stub == 0 || e.armed() || atomic.LoadInt32(&e.handedOver) != 0 {
		return
	}
	atomic.StoreUintptr(&e.code, e.stub)
	// Whoever disarms sets one of these first, so one of us sees the other.
	if atomic.LoadUint32(&e.stalled) != 0 || atomic.LoadInt32(&e.handedOver) != 0 {
		e.disarm()
	}
}

func (e *Entry) armed() bool { return atomic.LoadUintptr(&e.code) == e.stub }

func (e *Entry) disarm() { atomic.StoreUintptr(&e.code, e.slow) }

// measure returns what the stub compares with the entry's limits.
func (c *call) measure() (size, count uint64) {
	for i := range c.entry.buffers {
		if b := &c.entry.buffers[i]; b.Kind == Slice {
			size += *c.word(b.word + 1)
		}
	}
	for _, word := range c.entry.counts {
		count |= *c.word(word)
	}
	return size, count
}

// choose decides whether the call blocks, and reports whether to time it.
// calls is some counter that goes up with each call.
func (c *call) choose(calls uint64) (timed bool) {
	e := c.entry
	if c.blocking = e.spec.Blocking; !e.adaptive {
		return false
	}
	if atomic.LoadUint32(&e.stalled) != 0 || e.stub == 0 {
		c.blocking = true
		return false
	}
	size, count := c.measure()
	c.blocking = !e.armed() || size > atomic.LoadUint64(&e.sizeLimit) || count > atomic.LoadUint64(&e.countLimit)
	// The hash keeps callers that alternate in a fixed pattern from hiding one kind of call.
	sampled := calls*0x9e3779b97f4a7c15 <= math.MaxUint64/sampleEvery
	return c.blocking && size <= maxSize && (sampled || atomic.LoadUint32(&e.longCalls) < alwaysTimed)
}

// step is advance, timed if need be.
func (c *call) step(s *stack.Stack, top uintptr) {
	if !c.timed {
		c.advance(s, top)
		return
	}
	began := goruntime.Nanotime()
	c.advance(s, top)
	c.longest = max(c.longest, goruntime.Nanotime()-began)
}

// learn takes note of a call that was timed.
func (c *call) learn() {
	e := c.entry
	short := c.longest <= shortCall
	if c.paused {
		// The stub would not copy the buffers, which makes a pause slow.
		short = c.longest <= shortStretch && !c.copied
	}
	if !short {
		if atomic.LoadUint32(&e.longCalls) < alwaysTimed {
			atomic.AddUint32(&e.longCalls, 1)
		}
		return
	}
	size, count := c.measure()
	raise(&e.sizeLimit, min(withMargin(size), maxSize))
	raise(&e.countLimit, withMargin(count))
	e.arm()
}

// withMargin adds a quarter, so that growing inputs are learnt in few steps.
func withMargin(n uint64) uint64 {
	if more := n + n/4; more >= n {
		return more
	}
	return math.MaxUint64
}

func raise(limit *uint64, to uint64) {
	for old := atomic.LoadUint64(limit); old < to && !atomic.CompareAndSwapUint64(limit, old, to); {
		old = atomic.LoadUint64(limit)
	}
}

// growStack makes the goroutine's stack hold n more bytes, so that the next
// call passes its stub's check.
//
//go:noinline
func growStack(n int) byte {
	var frame [256]byte
	if n > 0 {
		frame[n%len(frame)] = growStack(n - len(frame))
	}
	return frame[0]
}
