package object

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/heap"
	"github.com/rustgo/rustgo/internal/stack"
)

const mebibyte = 1 << 20

// These tests stand in for Rust: inUse is its heap, and open a new object.
var (
	inUse atomic.Int64
	open  = seed{cell: cell{value: 0xffffffff}}
)

func init() {
	heap.RegisterC(func() uint64 { return uint64(inUse.Load()) })
	debug.SetGCPercent(100)
}

type thing struct{ _ Handle[thing] }

func newThing(release func(uint64)) *thing {
	return New[thing](uint64(uintptr(unsafe.Pointer(&open)))|seedBit, func(cell uint64) {
		release(cell)
		atomic.StoreUintptr(&cellAt(cell).value, 0)
	})
}

// newWeighty returns an object for which Rust holds size bytes. It lets the pacer look, as
// touching that much memory would take long enough to.
func newWeighty(size int64) *thing {
	inUse.Add(size)
	pace.due.Store(min(pace.due.Load(), 1))
	return newThing(func(uint64) { inUse.Add(-size) })
}

// closeThing does to the cell what Rust's Close does.
func closeThing(t *thing) {
	cellAt(*Cell(t)).value = 0
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

// afresh leaves no object of an earlier test, nor anything that the pacer learnt from them.
func afresh(t *testing.T) {
	flushNurseries()
	for i := range nurseries {
		nurseries[i].closed.Store(0)
	}
	eventually(t, "earlier objects to be dropped", func() bool {
		pace.mu.Lock()
		defer pace.mu.Unlock()
		pace.live, pace.peak, pace.records = 0, 0, 0
		pace.plan(0)
		return pace.objects() == 0 && pace.trigger == 0
	})
}

func forcedCollections() uint32 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.NumForcedGC
}

func TestClosingCancelsTheCleanup(t *testing.T) {
	afresh(t)
	released := func(uint64) { t.Error("a closed object was released") }
	original, unannounced := newThing(released), newThing(released)
	Closed(original)
	if n := pace.objects(); n != 2 {
		t.Fatalf("%d cleanups are left for two open objects", n)
	}

	copied := *original
	closeThing(original)
	closeThing(unannounced)
	for _, object := range []*thing{&copied, original, nil, {}} {
		Closed(object)
	}
	if n := pace.objects(); n != 1 {
		t.Errorf("%d cleanups are left, want 1", n)
	}
	runtime.KeepAlive(unannounced)

	// A cleanup that ran all the same would count a second time.
	afresh(t)
	collectAndDrop()
	if n := pace.objects(); n != 0 {
		t.Errorf("%d cleanups are left, want 0", n)
	}
}

// newYoungThing closes objects until the next needs no cleanup.
func newYoungThing(release func(uint64)) *thing {
	for {
		object := newThing(release)
		if !mayBeYoung || isYoung(unsafe.Pointer(object)) {
			return object
		}
		closeThing(object)
		Closed(object)
	}
}

func TestAYoungObjectThatStaysOpenIsDropped(t *testing.T) {
	afresh(t)
	var released atomic.Int64
	count := func(uint64) { released.Add(1) }

	// A collection empties the nursery.
	closed, kept := newYoungThing(count), newYoungThing(count)
	closeThing(closed)
	Closed(closed)
	newYoungThing(count)
	eventually(t, "the drop", func() bool { return released.Load() == 1 })

	// Newer objects push it out, and then have cleanups from the start.
	newYoungThing(count)
	for range 100 {
		newThing(count)
	}
	eventually(t, "the drops", func() bool { return released.Load() == 102 })

	closeThing(kept)
	Closed(kept)
	afresh(t)
	if n := released.Load(); n != 102 {
		t.Errorf("%d objects were released, want 102", n)
	}
}

func TestThePacerSeesAYoungObject(t *testing.T) {
	afresh(t)
	const size = 1000 * mebibyte
	newYoungThing(func(uint64) { inUse.Add(-size) })
	inUse.Add(size)
	for deadline := time.Now().Add(time.Minute); inUse.Load() >= size; time.Sleep(time.Millisecond) {
		if pace.look(); time.Now().After(deadline) {
			t.Fatal("no collection was started")
		}
	}
}

func TestAnOlderPackagesCellIsReleased(t *testing.T) {
	var released atomic.Uint64
	object := New[thing](0x1230, released.Store)
	Closed(object)
	if *Cell(object) != 0x1230 {
		t.Errorf("the cell is at %#x", *Cell(object))
	}
	eventually(t, "the release", func() bool { return released.Load() == 0x1230 })
}

// mostGarbage makes 2 GiB of unreachable objects, and returns the most that were there at once.
func mostGarbage(goroutines int) int64 {
	var most atomic.Int64
	var all sync.WaitGroup
	before := inUse.Load()
	for range goroutines {
		all.Add(1)
		go func() {
			defer all.Done()
			for range 2048 / goroutines {
				newWeighty(mebibyte)
				most.Store(max(most.Load(), inUse.Load()-before))
			}
		}()
	}
	all.Wait()
	return most.Load() / mebibyte
}

func TestGarbageIsBounded(t *testing.T) {
	for _, goroutines := range []int{1, 32} {
		afresh(t)
		if most := mostGarbage(goroutines); most > 300 {
			t.Errorf("%d goroutines left %d MiB of garbage", goroutines, most)
		}
	}
}

func TestTheCollectorsSettingsHold(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	afresh(t)
	if most := mostGarbage(1); most < 200 || most > 600 {
		t.Errorf("with GOGC=800, %d MiB of garbage were left", most)
	}
	debug.SetGCPercent(-1)
	afresh(t)
	if most := mostGarbage(1); most != 2048 {
		t.Errorf("with the collector off, only %d MiB of garbage were left", most)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 * mebibyte))
	afresh(t)
	if most := mostGarbage(1); most < 200 || most > 400 {
		t.Errorf("with a limit of 400 MiB, %d MiB of garbage were left", most)
	}
}

func TestALiveHeapCausesFewCollections(t *testing.T) {
	for name, c := range map[string]struct {
		limit int64
		most  uint32
	}{"without a limit": {1 << 62, 12}, "far beyond the limit": {mebibyte << 8, 128}} {
		afresh(t)
		previous := debug.SetMemoryLimit(c.limit)
		before := forcedCollections()
		var live []*thing
		for range 4096 {
			live = append(live, newWeighty(mebibyte))
		}
		eventuallyIdle()
		grown := forcedCollections()
		if grown-before > c.most {
			t.Errorf("%s: %d collections while 4 GiB became live", name, grown-before)
		}

		// One more may be due, but then the heap is steady.
		for range 20_000 {
			object := newWeighty(mebibyte)
			closeThing(object)
			inUse.Add(-mebibyte)
			Closed(object)
		}
		if n := forcedCollections() - grown; n > 1 {
			t.Errorf("%s: %d collections of a steady heap", name, n)
		}
		runtime.KeepAlive(live)
		debug.SetMemoryLimit(previous)
	}
}

// eventuallyIdle waits for the running collection.
func eventuallyIdle() {
	pace.gate.RLock()
	defer pace.gate.RUnlock()
}

func TestObjectsThatGrowLaterAreCollected(t *testing.T) {
	afresh(t)
	dropped := make(chan bool)
	object := newThing(func(uint64) { inUse.Add(-1 << 30); close(dropped) })
	inUse.Add(2 * mebibyte)
	defer inUse.Add(-2 * mebibyte)
	runtime.KeepAlive(newWeighty(0))
	inUse.Add(1 << 30)
	runtime.KeepAlive(object)
	select {
	case <-dropped:
	case <-time.After(time.Minute):
		t.Error("it was not dropped")
	}
}

func TestDropsThatWaitHoldNothingUp(t *testing.T) {
	afresh(t)
	var held sync.Mutex
	held.Lock()
	defer held.Unlock()
	for range 2*runtime.GOMAXPROCS(0) + 1 {
		newThing(func(uint64) {
			held.Lock()
			defer held.Unlock()
		})
	}
	newThing(func(uint64) { runtime.Goexit() })
	if most := mostGarbage(1); most > 300 {
		t.Errorf("%d MiB of garbage were left", most)
	}
}

func TestADropWaitsForAStack(t *testing.T) {
	var tries atomic.Int32
	newThing(func(uint64) {
		if tries.Add(1) < 3 {
			panic(stack.Exhausted(mebibyte, "", stack.ErrExhausted))
		}
	})
	afresh(t)
	if n := tries.Load(); n != 3 {
		t.Errorf("%d tries, want 3", n)
	}
}
