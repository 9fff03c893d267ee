package object

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Adding a cleanup and cancelling it cost more than all the rest of New and Close. So where objects
// have been getting closed, a new one is young at first: its processor's nursery keeps it alive, and
// it gets a cleanup only if it is still open when newer ones push it out, or after a collection.

// trusted is how many objects must have been closed since a young one was last found open.
const trusted = 64

type nursery struct {
	young  [4]atomic.Pointer[owner]
	closed atomic.Int32
	// Only a goroutine that is pinned to the processor uses these.
	turn  uint32
	spare []record
	_     [64]byte // a cache line between two
}

var (
	nurseries [256]nursery
	// flushDue reports that the next collection will empty them.
	flushDue atomic.Bool
)

// pinNursery pins the goroutine. It returns nil if the processor has none.
func pinNursery() *nursery {
	// The race detector does not know that pinning orders accesses.
	if id := goruntime.ProcPin(); id < len(nurseries) && !goruntime.Race {
		return &nurseries[id]
	}
	return nil
}

// noteClosed counts an object whose cleanup was cancelled.
func noteClosed() {
	if n := pinNursery(); n != nil && n.closed.Load() < trusted {
		n.closed.Add(1)
	}
	goruntime.ProcUnpin()
}

// newYoung returns nil if the object should have a cleanup from the start.
func newYoung(c *cell, release func(cell uint64)) *owner {
	n := pinNursery()
	if n == nil || n.closed.Load() < trusted {
		goruntime.ProcUnpin()
		return nil
	}
	if len(n.spare) == 0 {
		goruntime.ProcUnpin()
		n.refill()
		return newYoung(c, release)
	}
	r, place := &n.spare[0], &n.young[n.turn%uint32(len(n.young))]
	n.spare, n.turn = n.spare[1:], n.turn+1
	goruntime.ProcUnpin()

	*r.cell.words(), r.release = *c.words(), release
	o := &owner{address: uint64(uintptr(unsafe.Pointer(r))), record: r}
	o.handle.cell = &o.address
	if old := place.Swap(o); old != nil && !old.record.finished() {
		n.graduate(old)
	}
	if !flushDue.Load() && !flushDue.Swap(true) {
		runtime.AddCleanup(new(*byte), func(struct{}) { flushNurseries() }, struct{}{})
	}
	return o
}

// refill allocates several records at once. One that lives long keeps the others' memory.
func (n *nursery) refill() {
	batch := new([13]record)
	if pinNursery() == n {
		n.spare = batch[:]
	}
	goruntime.ProcUnpin()
}

// graduate gives a young object that is still open its cleanup.
func (n *nursery) graduate(o *owner) {
	n.closed.Store(0)
	runtime.AddCleanup(o, unreachable, o.record)
	pace.kept.Add(1)
}

func flushNurseries() {
	flushDue.Store(false)
	for i := range nurseries {
		n := &nurseries[i]
		for j := range n.young {
			if n.young[j].Load() == nil {
				continue
			}
			if o := n.young[j].Swap(nil); o != nil && !o.record.finished() {
				n.graduate(o)
			}
		}
	}
}
