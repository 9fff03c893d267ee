package object

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// An object that is only read may be open to peeks: calls that are a few instructions of their stub,
// and take no lock. Go cannot preempt those, so all are over once the world has stopped. That holds up
// the whole program. So one stop ends the peeks of all objects, and none are allowed for a while after.
//
// Longer calls peek too, but those can give way or call out. So they leave a note in their stack's
// header, and one whose note outlasts the stop is counted as if it had taken the lock.

// The bits of a cell's lock that only this file changes. Rust lets no writer in while either is set.
const (
	lockFrozen   = 1 << 30
	lockPeekable = 1 << 31
	// Peeked has both.
	Peeked = lockFrozen | lockPeekable
)

const (
	// lockWanted has the bits of a writer, and of calls that wait.
	lockWanted = 7
	lockReader = 16
	// exclusiveLoan is set in a cell's loans while they come from a &mut.
	exclusiveLoan = 1

	// The rest after a stop is restFactor times as long as that took, within these limits.
	restFactor                = 100
	shortestRest, longestRest = int64(50 * time.Millisecond), int64(time.Second)
)

var peeks struct {
	sync.Mutex
	allowed map[*cell]bool
	restEnd int64
	stats   runtime.MemStats
}

func init() { peeks.allowed = map[*cell]bool{} }

// AllowPeeks may open a live cell to them. Its type is Send and Sync.
func AllowPeeks(address uint64) {
	if !peeks.TryLock() {
		return
	}
	defer peeks.Unlock()
	c := cellAt(address)
	state := atomic.LoadUint32(&c.lock)
	if goruntime.Nanotime() < peeks.restEnd || state&(lockWanted|Peeked) != 0 ||
		!atomic.CompareAndSwapUint32(&c.lock, state, state|lockFrozen) {
		return
	}
	// Only a writer can close it or lend it by &mut, so both answers stand until the peeks have ended.
	if atomic.LoadUintptr(&c.value) != 0 && atomic.LoadUint32(&c.loans)&exclusiveLoan == 0 {
		peeks.allowed[c] = true
		atomic.OrUint32(&c.lock, lockPeekable)
	}
	atomic.AndUint32(&c.lock, ^uint32(lockFrozen))
}

// EndPeeks returns when a live cell has none in progress.
func EndPeeks(address uint64) {
	peeks.Lock()
	defer peeks.Unlock()
	if !peeks.allowed[cellAt(address)] {
		return
	}
	start := goruntime.Nanotime()
	for c := range peeks.allowed {
		atomic.OrUint32(&c.lock, lockFrozen)
		atomic.AndUint32(&c.lock, ^uint32(lockPeekable))
	}
	stopTheWorld()
	countNotes(peeks.allowed)
	for c := range peeks.allowed {
		atomic.AndUint32(&c.lock, ^uint32(lockFrozen))
	}
	peeks.allowed = map[*cell]bool{}
	now := goruntime.Nanotime()
	peeks.restEnd = now + min(max(restFactor*(now-start), shortestRest), longestRest)
}

// forgetPeeks is EndPeeks for an unreachable object. The collection has stopped the world since its last.
func (c *cell) forgetPeeks() {
	if atomic.LoadUint32(&c.lock)&Peeked != 0 {
		peeks.Lock()
		defer peeks.Unlock()
		delete(peeks.allowed, c)
		// A callback may have overwritten the only copy of the object that its call reads.
		countNotes(map[*cell]bool{c: true})
		atomic.AndUint32(&c.lock, ^uint32(lockPeekable))
	}
}

// countNotes makes readers of the calls that still peek at some cells. No new peek can begin, the
// world has stopped since the last did, and no writer can come in.
func countNotes(cells map[*cell]bool) {
	var byAddress map[uintptr]*cell
	for s := range stack.All() {
		note := atomic.LoadUintptr(&s.Note)
		if note == 0 {
			continue
		}
		// A note may be about a cell that is freed by now, so it must not become a pointer.
		if byAddress == nil {
			byAddress = make(map[uintptr]*cell, len(cells))
			for c := range cells {
				byAddress[uintptr(unsafe.Pointer(c))] = c
			}
		}
		if c := byAddress[note]; c != nil {
			c.countNote(s, note)
		}
	}
}

// countNote leaves the reader to be taken off by whoever clears Counted: the call, which first clears
// its note, or else this. A sleeper who misses a wake for it wakes by its time limit.
func (c *cell) countNote(s *stack.Stack, note uintptr) {
	atomic.AddUint32(&c.lock, lockReader)
	if !atomic.CompareAndSwapUintptr(&s.Counted, 0, note) ||
		atomic.LoadUintptr(&s.Note) != note && atomic.CompareAndSwapUintptr(&s.Counted, note, 0) {
		atomic.AddUint32(&c.lock, ^uint32(lockReader-1))
	}
}

// stopTheWorld does so in the cheapest way that Go offers, and checks that it did.
func stopTheWorld() {
	before := worldStops()
	if runtime.ReadMemStats(&peeks.stats); worldStops() == before {
		runtime.GC()
	}
}

func worldStops() uint64 { return readGauges("/sched/pauses/stopping/other:seconds")[0] }
