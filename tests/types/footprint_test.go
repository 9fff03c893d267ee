package types

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

func TestRustsMemoryDrivesTheCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	before := rustHeapInUse()
	for i := range 600 {
		NewBallast(0).Grow(1 << 20)
		if grown := rustHeapInUse() - before; grown > 300<<20 {
			t.Fatalf("%d unreachable objects hold %d MiB", i, grown>>20)
		}
	}
}

// The cell must outlive Close for as long as a call, through the object or a copy, can reach it.
func TestCallsRaceWithClose(t *testing.T) {
	var current atomic.Pointer[Ballast]
	var over atomic.Bool
	current.Store(NewBallast(7))
	weigh := func() {
		for !over.Load() {
			copied := *current.Load()
			if err, _ := recovered(func() { equal(t, copied.Weight(), 7) }).(*rustgo.ArgumentError); err != nil {
				isRefusal(t, err, "b", "closed")
			}
		}
	}
	together(weigh, weigh, func() {
		defer over.Store(true)
		for range 20_000 {
			equal(t, current.Swap(NewBallast(7)).Close(), nil)
		}
	})
}

func TestACallOutlivesTheOnlyCopyOfItsObject(t *testing.T) {
	noCounters()
	held := &struct{ counter Counter }{*NewCounter(7)}
	sink = held
	equal(t, held.counter.Inspect(func() {
		held.counter = Counter{}
		for range 3 {
			runtime.GC()
			time.Sleep(5 * time.Millisecond)
		}
		equal(t, LiveCounters(), 1)
	}), 7)
	noCounters()
}

func TestLargeNodesNestToTheLimit(t *testing.T) {
	const depth = 10_000
	list := new(Heavy)
	for i := uint64(1); i < depth; i++ {
		outer := &Heavy{Words: [512]uint64{511: i}}
		switch i % 100 {
		case 1:
			outer.Listed = []Heavy{*list}
		case 2:
			outer.Mapped = map[uint8]Heavy{0: *list}
		default:
			outer.Boxed = list
		}
		list = outer
	}
	for _, echo := range []func() Heavy{
		func() Heavy { return EchoHeavy(*list) },
		func() Heavy { return *EchoHeavyRef(list) },
	} {
		node := echo()
		for i := uint64(depth - 1); i > 0; i-- {
			if node.Words[511] != i {
				t.Fatalf("node %d came back as %d", i, node.Words[511])
			}
			switch i % 100 {
			case 1:
				node = node.Listed[0]
			case 2:
				node = node.Mapped[0]
			default:
				node = *node.Boxed
			}
		}
	}
}
