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

const batchSize, flushTwice = 16, 2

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
	batch *[batchSize]cell
	left  uint
	_     [72]byte // a cache line between two, and a size that is a power of two
}

var (
	nurseries [256]nursery
	// flushes is how many collections from now on will empty them.
	flushes atomic.Int32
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
	id := uint(goruntime.ProcPin())
	if id >= uint(len(nurseries)) || nurseries[id].closed.Load() < trusted {
		goruntime.ProcUnpin()
		return nil
	}
	n := &nurseries[id]
	if n.left == 0 {
		goruntime.ProcUnpin()
		n.refill()
		return newYoung(seed, release)
	}
	// A pinned goroutine may allocate, as in sync.Pool. It helps the collector only in refill.
	y := new(young)
	n.left--
	c, place := &n.batch[n.left%batchSize], &n.young[n.left%uint(len(n.young))]
	c.copy(seed)
	y.cell, y.release = c, release
	y.handle.cell = (*uint64)(unsafe.Pointer(&y.cell))
	old := place.Load()
	if runtime.GOARCH == "amd64" {
		// Every store has release order here. But this one is no barrier, so a flush may miss it.
		*(**young)(unsafe.Pointer(place)) = y
	} else {
		place.Store(y)
	}
	goruntime.ProcUnpin()

	if old != nil && !old.cell.finished() {
		n.graduate(old)
	}
	if flushes.Load() != flushTwice {
		planFlushes()
	}
	return y
}

// refill allocates several cells at once. One that lives long keeps the others' memory.
func (n *nursery) refill() {
	batch := new([batchSize]cell)
	if pinNursery() == n {
		n.batch, n.left = batch, batchSize
	}
	goruntime.ProcUnpin()
}

// graduate gives a young object that is still open its cleanup. If a flush meets newYoung, it gets
// two, of which one finds it closed.
func (n *nursery) graduate(y *young) {
	n.closed.Store(0)
	runtime.AddCleanup(y, unreachable, &record{cell: y.cell, release: y.release})
	pace.kept.Add(1)
}

// planFlushes has the nurseries emptied after each of the next two collections. The second finds any
// object whose maker saw this plan and was missed by the first, since the world stops in between.
func planFlushes() {
	if flushes.Swap(flushTwice) == 0 {
		flushAfterCollection()
	}
}

func flushAfterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		left := flushes.Add(-1)
		if flushNurseries(); left > 0 {
			flushAfterCollection()
		}
	}, struct{}{})
}

func flushNurseries() {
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
