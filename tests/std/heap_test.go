package std

import (
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
)

const mebibyte = 1 << 20

func memStats() (m rustgo.MemStats) {
	rustgo.ReadMemStats(&m)
	return m
}

// assertFlat fails if work leaves more allocated than a few stacks' own state.
func assertFlat(t *testing.T, work func()) {
	t.Helper()
	before := memStats().HeapAlloc
	work()
	if after := memStats().HeapAlloc; after > before+128<<10 {
		t.Errorf("HeapAlloc went from %d to %d", before, after)
	}
}

func TestStartIsLazy(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		if m := memStats(); m != (rustgo.MemStats{}) {
			t.Errorf("before any call: %+v", m)
		}
		Hold(1, 100)
		if m := memStats(); m.HeapAlloc < 100 || m.HeapSys < m.HeapAlloc {
			t.Errorf("after a call: %+v", m)
		}
	})
}

func TestMemStatsFollowTheHeap(t *testing.T) {
	for _, c := range []struct{ count, size int }{{100_000, 100}, {1000, 20_000}, {10, 3 * mebibyte}} {
		assertFlat(t, func() {
			before := memStats().HeapAlloc
			Hold(c.count, c.size)
			// Each block has a header, and a Vec that points to it.
			least, most := c.count*c.size, c.count*(c.size+64)+128<<10
			if grown := int(memStats().HeapAlloc - before); grown < least || grown > most {
				t.Errorf("%d blocks of %d bytes count as %d", c.count, c.size, grown)
			}
			Release()
		})
	}
}

func TestFreedMemoryGoesBack(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		for _, c := range []struct{ count, size int }{{1, 200 * mebibyte}, {100, 2 * mebibyte}, {500_000, 400}} {
			Hold(c.count, c.size)
			held := resident(t)
			Release()
			if m := memStats(); m.HeapIdle > 64*mebibyte || c.count == 1 && m.HeapSys > 32*mebibyte {
				t.Errorf("after freeing %d blocks: %+v", c.count, m)
			}
			rustgo.FreeOSMemory()
			if m := memStats(); m.HeapIdle != 0 || m.HeapSys > 64*mebibyte {
				t.Errorf("after freeing %d blocks, and FreeOSMemory: %+v", c.count, m)
			}
			if now := resident(t); held-now < 160*mebibyte {
				t.Errorf("freeing %d blocks took the process from %d to %d bytes", c.count, held, now)
			}
		}
	})
}

func TestCollectionsReturnIdleMemory(t *testing.T) {
	Hold(4, 4*mebibyte)
	Release()
	for memStats().HeapIdle != 0 {
		time.Sleep(100 * time.Millisecond)
		runtime.GC()
	}
}

func TestHeapUnderManyGoroutines(t *testing.T) {
	assertFlat(t, func() {
		var all sync.WaitGroup
		for seed := range uint64(16) {
			all.Add(1)
			go func() {
				defer all.Done()
				for round := range uint64(5) {
					Churn(seed<<8|round, 2000)
					rustgo.FreeOSMemory()
				}
			}()
		}
		all.Wait()
	})
}

func TestThreadsLeaveNothing(t *testing.T) {
	assertFlat(t, func() { SpawnAndJoin(5000) })
}

func TestCaughtPanicsLeaveNothing(t *testing.T) {
	// Each is printed, and a nil file drops that.
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = nil
	assertFlat(t, func() {
		if caught := CatchMany(50_000); caught != 50_000 {
			t.Errorf("caught %d panics", caught)
		}
	})
}
