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

// A young object starts as an owner does, where a pointer has 64 bits. It is as small as can be, since
// the collector's work for it is most of its price.
type young struct {
	handle  Handle[young]
	cell    *cell
	release func(cell uint64)
}

const mayBeYoung = unsafe.Offsetof(young{}.cell) == unsafe.Offsetof(owner{}.address) &&
	unsafe.Offsetof(young{}.release) == unsafe.Offsetof(owner{}.isYoung) &&
	// The race detector does not know that pinning orders accesses.
	!goruntime.Race

// isYoung takes an owner or a young object.
func isYoung(object unsafe.Pointer) bool { return mayBeYoung && (*young)(object).release != nil }

type nursery struct {
	young  [4]atomic.Pointer[young]
	closed atomic.Int32
	// Only a goroutine that is pinned to the processor uses these.
	turn  uint32
	spare []cell
	_     [64]byte // a cache line between two
}

var (
	nurseries [256]nursery
	// flushDue reports that the next collection will empty them.
	flushDue atomic.Bool
)

// pinNursery pins the goroutine. It returns nil if the processor has none.
func pinNursery() *nursery {
	if id := goruntime.ProcPin(); id < len(nurseries) && mayBeYoung {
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
func newYoung(seed *cell, release func(cell uint64)) *young {
	n := pinNursery()
	if n == nil || n.closed.Load() < trusted {
		goruntime.ProcUnpin()
		return nil
	}
	if len(n.spare) == 0 {
		goruntime.ProcUnpin()
		n.refill()
		return newYoung(seed, release)
	}
	c, place := &n.spare[0], &n.young[n.turn%uint32(len(n.young))]
	n.spare, n.turn = n.spare[1:], n.turn+1
	goruntime.ProcUnpin()

	*c.words() = *seed.words()
	y := &young{cell: c, release: release}
	y.handle.cell = (*uint64)(unsafe.Pointer(&y.cell))
	if old := place.Swap(y); old != nil && !old.cell.finished() {
		n.graduate(old)
	}
	if !flushDue.Load() && !flushDue.Swap(true) {
		runtime.AddCleanup(new(*byte), func(struct{}) { flushNurseries() }, struct{}{})
	}
	return y
}

// refill allocates several cells at once. One that lives long keeps the others' memory.
func (n *nursery) refill() {
	batch := new([16]cell)
	if pinNursery() == n {
		n.spare = batch[:]
	}
	goruntime.ProcUnpin()
}

// graduate gives a young object that is still open its cleanup.
func (n *nursery) graduate(y *young) {
	n.closed.Store(0)
	runtime.AddCleanup(y, unreachable, &record{cell: y.cell, release: y.release})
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
			if y := n.young[j].Swap(nil); y != nil && !y.cell.finished() {
				n.graduate(y)
			}
		}
	}
}
