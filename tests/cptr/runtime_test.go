//go:build cgo

package cptr

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

// degraded says that the runtime's layout is hidden, as under an unknown Go release.
var degraded = os.Getenv("RUSTGO_DEBUG") != ""

func TestFastPathIsTaken(t *testing.T) {
	for w, routine := range map[way]string{switched: "switched", direct: "switched", inPlace: "inPlace", generated: "binding.Pointers"} {
		fast := 0
		for range 1000 {
			var pc uintptr
			w.call(clib.StoreCaller, ptr(&pc), nil)
			if strings.HasSuffix(runtime.FuncForPC(pc).Name(), routine) {
				fast++
			}
		}
		// A call that could not give way blocks instead.
		slow := degraded || w != inPlace && !preempt.Ready()
		if slow && fast != 0 || !slow && fast < 500 {
			t.Errorf("%s: %d of 1000 calls came from %s", w, fast, routine)
		}
	}
}

// The loop is nearly always in C, where no signal can preempt it.
func TestLoopOfCallsIsPreempted(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	each(t, allWays, func(t *testing.T, w way) {
		var collected atomic.Bool
		go func() {
			runtime.GC()
			collected.Store(true)
		}()
		rounds, out := int64(1e6), int64(0)
		for calls := 0; !collected.Load(); calls++ {
			if calls == 10000 {
				t.Fatal("the collector never ran")
			}
			w.call(clib.Spin, ptr(&rounds), ptr(&out))
		}
	})
}

// Two calls that shared a stack would spoil each other's counts.
func TestUnderProfilerTracerAndCollector(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		t.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	if err := trace.Start(io.Discard); err != nil {
		t.Fatal(err)
	}
	defer trace.Stop()

	var stop atomic.Bool
	var wg sync.WaitGroup
	for i := range int64(10) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for n := int64(0); !stop.Load(); n++ {
				atDepth(n%50, func() {
					rounds, out := n%7*n%500, i<<32
					if n%5000 == 0 {
						rounds = 1e6
					}
					allWays[i%5].call(clib.Spin, ptr(&rounds), ptr(&out))
					equal(t, out, i<<32+rounds)
				})
				if n%1000 == 0 {
					runtime.Gosched()
				}
			}
		}()
	}
	stacks := make([]byte, 1<<20)
	for i := range 30 {
		runtime.GOMAXPROCS(1 + i%4)
		runtime.GC()
		runtime.Stack(stacks, true)
		_ = pprof.Lookup("goroutine").WriteTo(io.Discard, 0)
	}
	stop.Store(true)
	wg.Wait()
}

//go:noinline
func spendTimeInC(w way) {
	rounds, out := int64(2e7), int64(0)
	w.call(clib.Spin, ptr(&rounds), ptr(&out))
}

func TestProfileNamesTheGoCaller(t *testing.T) {
	if degraded {
		return // samples in C have no callers then
	}
	for _, w := range onLargeStack {
		found := false
		for try := 0; try < 20 && !found; try++ {
			var profile bytes.Buffer
			if err := pprof.StartCPUProfile(&profile); err != nil {
				t.Fatal(err)
			}
			spendTimeInC(w)
			spendTimeInC(w)
			pprof.StopCPUProfile()
			reader, err := gzip.NewReader(&profile)
			if err != nil {
				t.Fatal(err)
			}
			names, _ := io.ReadAll(reader)
			found = bytes.Contains(names, []byte("spendTimeInC"))
		}
		if !found {
			t.Errorf("%s: no sample has the Go caller", w)
		}
	}
}
