// Package stress makes every kind of call at once, from thousands of goroutines
// at every stack depth, while the collector, the profiler and the tracer run.
package stress

import (
	"encoding/binary"
	"flag"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/tests/calls"
)

var (
	soak = flag.Duration("soak", 0, "go on for this long, rather than for a few rounds")
	seed = flag.Uint64("seed", 1, "the seed of the choice of calls")
)

const goroutines, callsEach = 2000, 12

// A job makes some calls with the value n, and reports whether all went well.
type job struct {
	name string
	run  func(n uint64) bool
}

var jobs = []job{
	{"add", func(n uint64) bool {
		return calls.AddLeaf(n, 1)+calls.AddDirect(n, 2)+calls.AddSwitched(n, 3)+calls.AddAuto(n, 4)+calls.AddBlocking(n, 5)+calls.AddPaused(n, 6) == 6*n+21
	}},
	{"buffers on the stack", func(n uint64) bool {
		var a, b, c, d, e [32]byte
		calls.FillLeaf(&a, byte(n))
		calls.CopyDirect(b[:], a[:])
		calls.CopySwitched(c[:], b[:])
		calls.CopyAuto(d[:], c[:])
		calls.CopyBlocking(e[:], d[:])
		return e == a && e[31] == byte(n)
	}},
	{"a pause with a buffer on the stack", func(n uint64) bool {
		var a [32]byte
		// A call with a buffer from the heap brings the stub back.
		calls.FillPaused(newArray(), 0)
		calls.FillPaused(&a, byte(n))
		return a[0] == byte(n) && a[31] == byte(n)
	}},
	{"a pause with buffers that only Rust holds", func(n uint64) bool {
		to := newBuffer(0)
		calls.CopyPaused(to, newBuffer(byte(n)))
		return to[0] == byte(n) && to[7] == byte(n)
	}},
	{"large frames", func(n uint64) bool {
		return calls.FrameProbed(n) == uint64(byte(n)|1)+1 && calls.FrameHuge(n) == uint64(byte(n)|1)+1 && calls.FrameRecursive(n) == n%8+100
	}},
	{"Go's registers", func(n uint64) bool {
		// Go zeroes memory from a register that it expects to stay zero.
		dirty := newDirty()
		first := calls.ClobberDirect(n)
		*dirty = [8]uint64{}
		clean := isZero(dirty)
		dirty = newDirty()
		second := calls.ClobberSwitched(n)
		*dirty = [8]uint64{}
		return first == n && second == n && clean && isZero(dirty) && callersReachTest()
	}},
	{"Rust's registers", func(n uint64) bool {
		// The two calls pause among different neighbours.
		first := calls.KeepRegisters(n, 3)
		return calls.KeepRegisters(n, 3) == first
	}},
	{"the heap", func(n uint64) bool { return calls.FrameHeap(n) == n && calls.Display(1) == "seven" }},
	{"a Rust panic", func(n uint64) (ok bool) {
		defer func() { _, ok = recover().(*rustgo.Panic) }()
		calls.EvenOrPanic(calls.EvenOrPanic(n&^1) | 1)
		return false
	}},
	{"a refusal", func(n uint64) (ok bool) {
		defer func() { _, ok = recover().(*rustgo.ArgumentError) }()
		calls.FillDirect(nil, byte(n))
		return false
	}},
	{"callbacks that move the stack and call again", func(n uint64) bool {
		var buffer [3]byte
		calls.FillFrom(buffer[:], func() byte {
			var inner uint64
			atDepth(int(n%300), func() { inner = calls.AddAuto(n, 1) })
			return byte(inner)
		})
		return buffer == [3]byte{byte(n + 1), byte(n + 1), byte(n + 1)}
	}},
	{"a Go panic through Rust", func(n uint64) (ok bool) {
		defer func() { ok = recover() == n }()
		calls.FillFrom(make([]byte, 1), func() byte { panic(n) })
		return false
	}},
	{"a longer call", func(n uint64) bool { return calls.BurnBlocking(n%20000) == calls.BurnSwitched(n%20000)^1 }},
	{"calls of every length", func(n uint64) bool {
		// From nanoseconds to tens of milliseconds. Each tenfold length is a tenth as likely.
		rounds := 1 << 24 / (1 + (n+1)*0x9e3779b97f4a7c15>>52) >> (n % 4 * 4)
		var result [8]byte
		calls.BurnInline(rounds, &[1]byte{byte(n)}, &result)
		copied, second := calls.BurnCopied(rounds, newBuffer(byte(n)))
		return binary.LittleEndian.Uint64(result[:]) == copied && second == byte(n) && calls.BurnAuto(rounds) == calls.BurnBlocking(rounds)^1
	}},
}

//go:noinline
func newBuffer(value byte) []byte {
	return []byte{value, value, value, value, value, value, value, value}
}

//go:noinline
func newDirty() *[8]uint64 { return &[8]uint64{1, 1, 1, 1, 1, 1, 1, 1} }

//go:noinline
func newArray() *[32]byte { return new([32]byte) }

//go:noinline
func isZero(words *[8]uint64) bool { return words[0]|words[1]|words[6]|words[7] == 0 }

func callersReachTest() bool {
	pc, _, _, ok := runtime.Caller(2)
	return ok && strings.Contains(runtime.FuncForPC(pc).Name(), "stress.")
}

// atDepth calls f below depth small frames, so that calls meet every distance from the stack's end.
//
//go:noinline
func atDepth(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	atDepth(depth-1, f)
}

func round(t *testing.T, number uint64) {
	var group sync.WaitGroup
	for g := range uint64(goroutines) {
		group.Add(1)
		go func() {
			defer group.Done()
			random := rand.New(rand.NewPCG(*seed+number, g))
			for range callsEach {
				job, n := jobs[random.IntN(len(jobs))], random.Uint64()>>random.IntN(64)
				atDepth(random.IntN(1<<random.IntN(11)), func() {
					if !job.run(n) {
						t.Errorf("%s went wrong for %d", job.name, n)
					}
				})
			}
		}()
	}
	group.Wait()
}

func startProfile(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		t.Fatal(err)
	}
}

func disturb(t *testing.T) {
	startProfile(t)
	if err := trace.Start(io.Discard); err != nil {
		t.Fatal(err)
	}
	var stop atomic.Bool
	stopped := make(chan bool)
	go func() {
		dump := make([]byte, 64<<10)
		for i := 0; !stop.Load(); i++ {
			if runtime.GC(); i%32 == 0 {
				runtime.Stack(dump, true)
			}
			time.Sleep(time.Millisecond)
		}
		stopped <- true
	}()
	t.Cleanup(func() {
		stop.Store(true)
		<-stopped
		trace.Stop()
		pprof.StopCPUProfile()
	})
}

func heaps(t *testing.T) (goHeap, rustHeap uint64) {
	// A running profile keeps every stack that it has seen.
	pprof.StopCPUProfile()
	defer startProfile(t)
	runtime.GC()
	var goStats runtime.MemStats
	var rustStats rustgo.MemStats
	runtime.ReadMemStats(&goStats)
	rustgo.ReadMemStats(&rustStats)
	return goStats.HeapAlloc, rustStats.HeapAlloc
}

func TestEverythingAtOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	disturb(t)
	round(t, 0)
	goBefore, rustBefore := heaps(t)
	rounds := uint64(1)
	for began := time.Now(); !t.Failed() && (rounds < 3 || time.Since(began) < *soak); rounds++ {
		round(t, rounds)
	}
	goAfter, rustAfter := heaps(t)
	t.Logf("%d jobs; Go's heap went from %d to %d bytes, Rust's from %d to %d", rounds*goroutines*callsEach, goBefore, goAfter, rustBefore, rustAfter)
	// Each Rust stack keeps its thread-locals, and a later round may need more stacks than the first.
	if goAfter > goBefore+4<<20 || rustAfter > rustBefore+goroutines*16<<10 {
		t.Error("memory grew")
	}
}
