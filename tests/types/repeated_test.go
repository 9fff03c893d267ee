package types

import (
	"io"
	"math"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
)

// From its second call on, a callback is reached by another way than at first.

// loops each call body with 0, 1, 2 and so on up to count, by a way of their own.
var loops = map[string]func(count uint64, body func(uint64)){
	"func": func(count uint64, body func(uint64)) {
		SumOver(count, func(i uint64) uint64 { body(i); return i })
	},
	"iterator": func(count uint64, body func(uint64)) {
		for i := range Naturals() {
			if i == count {
				break
			}
			body(i)
		}
	},
}

func eachLoop(t *testing.T, test func(t *testing.T, loop func(uint64, func(uint64)))) {
	for name, loop := range loops {
		t.Run(name, func(t *testing.T) { test(t, loop) })
	}
}

func TestARepeatedCallbackMayPanicOrExit(t *testing.T) {
	eachLoop(t, func(t *testing.T, loop func(uint64, func(uint64))) {
		before, calls := GuardsDropped(), 0
		third := func(leave func()) func(uint64) {
			return func(i uint64) {
				if calls++; i == 2 {
					leave()
				}
			}
		}
		equal(t, recovered(func() { loop(9, third(func() { panic(errMine) })) }), any(errMine))
		onNewStack(func() {
			loop(9, third(runtime.Goexit))
			t.Error("the call returned")
		})
		equal(t, calls, 6)
		equal(t, GuardsDropped()-before, 2)
	})
}

func TestARepeatedCallbackIsOrdinaryGoCode(t *testing.T) {
	eachLoop(t, func(t *testing.T, loop func(uint64, func(uint64))) {
		var seen []uint64
		onNewStack(func() {
			loop(6, func(i uint64) {
				seen = append(seen, i)
				growStack(50 << i)
				runtime.GC()
				// This call has a func of its own, on another Rust stack.
				equal(t, SumOver(3, func(j uint64) uint64 { return i * j }), 3*i)
				trace := make([]byte, 1<<16)
				// With cgo a worker goroutine runs callbacks.
				if text := string(trace[:runtime.Stack(trace, false)]); !usesCgo && !strings.Contains(text, "types.onNewStack") {
					t.Errorf("the traceback stops short:\n%s", text)
				}
			})
		})
		equal(t, seen, []uint64{0, 1, 2, 3, 4, 5})
	})
}

// Signals and requests to stop land on every instruction of the way, sooner or later.
func TestRepeatedCallbacksBesideTheProfilerAndTheCollector(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err == nil {
		defer pprof.StopCPUProfile()
	}
	eachLoop(t, func(t *testing.T, loop func(uint64, func(uint64))) {
		collected := make(chan struct{})
		go func() {
			defer close(collected)
			for range 20 {
				runtime.GC()
			}
		}()
		for done := false; !done; {
			next := uint64(0)
			loop(2000, func(i uint64) {
				if i == next {
					next++
				}
			})
			equal(t, next, 2000)
			select {
			case <-collected:
				done = true
			default:
			}
		}
	})
}

func TestNarrowItemsKeepTheirSign(t *testing.T) {
	numbers := []int32{1, -1, math.MinInt32 / 2, math.MaxInt32 / 2, -7}
	var wide []int64
	for item := range Doubled(slices.Values(numbers)) {
		wide = append(wide, int64(item))
	}
	equal(t, wide, []int64{2, -2, math.MinInt32, math.MaxInt32 - 1, -14})
}
