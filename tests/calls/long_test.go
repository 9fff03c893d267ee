package calls

// tests/stored runs this file on packages of earlier generators too, so it stands alone.

import (
	"bytes"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/rustgo/rustgo"
)

// A gate keeps a call in Rust until it opens. Rust gives up after many seconds.
type gate struct{ reached, open atomic.Uint32 }

// gaveUp is what a drop leaves in reached if the gate stayed shut.
const gaveUp = 2

// allGates keeps them on the heap for good.
var allGates []*gate

func newGate() *gate {
	allGates = append(allGates, new(gate))
	return allGates[len(allGates)-1]
}

func (g *gate) address() uint64 { return uint64(uintptr(unsafe.Pointer(g))) }

var openGate = func() uint64 {
	g := newGate()
	g.open.Store(1)
	return g.address()
}()

func (g *gate) await() {
	for g.reached.Load() == 0 {
		time.Sleep(time.Millisecond)
	}
}

// holdUp waits for a call to reach the gate, and opens it after the collector has had its way.
func (g *gate) holdUp(meanwhile func()) {
	g.await()
	runtime.GC()
	runtime.GC()
	runtime.Stack(make([]byte, 1<<16), true)
	meanwhile()
	g.open.Store(1)
}

//go:noinline
func useStack(frames int) byte {
	var frame [1024]byte
	if frames > 0 {
		frame[frames] = useStack(frames - 1)
	}
	return frame[0]
}

// givesWay wants call to pass a gate that only this goroutine opens, with one processor: as the
// first use of its export, and after many quick ones. The call's goroutine has a large stack, which
// the collector would like to shrink.
func givesWay(t *testing.T, call func(gate uint64) bool, meanwhile func()) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, quick := range []int{0, 100, 1} {
		g, passed := newGate(), make(chan bool)
		go func() {
			useStack(100)
			for range quick {
				call(openGate)
			}
			passed <- call(g.address())
		}()
		if g.holdUp(meanwhile); !<-passed || g.reached.Load() == gaveUp {
			t.Fatalf("after %d quick calls, a long one held up the program or went wrong", quick)
		}
	}
}

func TestLongCallsGiveWay(t *testing.T) {
	for name, call := range map[string]func(gate uint64) bool{
		"inline": func(gate uint64) bool { return LongInline(gate, []byte{1, 2}) == 2 },
		"copied": func(gate uint64) bool { return LongCopied(gate, []byte{1, 2}, 1) == 2 },
		"bounded": func(gate uint64) bool {
			last, opened := LongBounded(gate, []byte{1, 2})
			return last == 2 && opened == 1
		},
		"wide": func(gate uint64) bool {
			var to [2]byte
			opened, a, b, c, d, e, f, g := LongWide([]byte{1, 2}, gate, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, to[:])
			return opened && to == [2]byte{1, 2} && [...]uint64{a, b, c, d, e, f, g} == [...]uint64{3, 7, 11, 15, 19, 23, 13}
		},
		"before a panic": func(gate uint64) (ok bool) {
			defer func() { _, ok = recover().(*rustgo.Panic) }()
			LongCopied(gate, []byte{1}, 1)
			return false
		},
		"before a pause": func(gate uint64) bool {
			var to [1]byte
			LongAroundPause(openGate, openGate, nil)
			return LongAroundPause(gate, openGate, to[:]) && to[0] == 1
		},
		"after a pause": func(gate uint64) bool {
			var to [1]byte
			LongAroundPause(openGate, openGate, nil)
			return LongAroundPause(openGate, gate, to[:]) && to[0] == 1
		},
		"after a callback": func(gate uint64) bool { return LongAfterCallback(gate, runtime.Gosched) },
		"on the clock":     LongOnTheClock,
		"on a thread":      LongOnAThread,
		"with vectors":     LongWithVectors,
		"by a message": func(gate uint64) bool {
			result, err := LongByParams(&LongParams{Gate: &gate})
			return err == nil && result[0] == 7
		},
		"in Close": func(gate uint64) bool { return NewLongLived(openGate, gate).Close() == nil },
		"on a locked thread": func(gate uint64) bool {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			return LongInline(gate, []byte{2}) == 2
		},
	} {
		t.Run(name, func(t *testing.T) { givesWay(t, call, func() {}) })
	}
}

func TestALongCallKeepsItsArguments(t *testing.T) {
	var watched [2]atomic.Pointer[weak.Pointer[byte]]
	// Only the call will hold this.
	buffer := func(i int) []byte {
		b := bytes.Repeat([]byte{9}, 64)
		pointer := weak.Make(&b[0])
		watched[i].Store(&pointer)
		return b
	}
	for name, call := range map[string]func(gate uint64) bool{
		"inline": func(gate uint64) bool { return LongInline(gate, buffer(0)) == 9 },
		"copied": func(gate uint64) bool { return LongCopied(gate, buffer(0), 63) == 9 },
		"wide": func(gate uint64) bool {
			opened, _, _, _, _, _, _, _ := LongWide(buffer(0), gate, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, buffer(1))
			return opened
		},
		"after a pause": func(gate uint64) bool { return LongAroundPause(openGate, gate, buffer(0)) },
	} {
		t.Run(name, func(t *testing.T) {
			givesWay(t, call, func() {
				for i := range watched {
					if pointer := watched[i].Swap(nil); pointer != nil && pointer.Value() == nil {
						t.Errorf("buffer %d was collected", i)
					}
				}
			})
		})
	}
}

func TestATimerInterruptsAnEndlessMethod(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	quick := NewLongLived(openGate, openGate)
	defer quick.Close()
	for range 3 {
		solver := NewLongLived(newGate().address(), openGate)
		quick.Solve()
		time.AfterFunc(time.Millisecond, func() {
			runtime.GC()
			solver.Interrupt()
		})
		if !solver.Solve() {
			t.Fatal("the timer never ran")
		}
	}
}

func TestACollectedObjectGivesWayInItsDrop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range 3 {
		g := newGate()
		NewLongLived(openGate, g.address())
		for g.reached.Load() == 0 {
			runtime.GC()
			time.Sleep(time.Millisecond)
		}
		if g.holdUp(func() {}); g.reached.Load() == gaveUp {
			t.Fatal("the drop held up the program")
		}
	}
}

// The check is so long that Go asks for the processor before the shim refuses.
func TestARefusalAfterGivingWay(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	chars := make([]rune, 1<<22)
	var stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for !stop.Load() {
			runtime.GC()
		}
	}()
	for range 20 {
		if chars[len(chars)-1] = 'a'; LongCheck(chars) != len(chars) {
			t.Fatal("the length is wrong")
		}
		chars[len(chars)-1] = -1
		func() {
			defer func() {
				var refusal *rustgo.ArgumentError
				if err, _ := recover().(error); !errors.As(err, &refusal) || refusal.Argument != "chars" {
					t.Errorf("got %v", err)
				}
			}()
			LongCheck(chars)
		}()
	}
}
