//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package stack_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/stack"
)

func memory(address, size uintptr) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

func TestStoredOffsets(t *testing.T) {
	var s stack.Stack
	var p stack.Pool
	got := [...]uintptr{
		unsafe.Offsetof(p.Slots), unsafe.Offsetof(s.Busy), unsafe.Offsetof(s.Blocking),
		unsafe.Offsetof(s.GoSP), unsafe.Offsetof(s.GoBP), unsafe.Offsetof(s.GoPC), unsafe.Offsetof(s.Entry),
		unsafe.Offsetof(s.Value), unsafe.Offsetof(s.Status), unsafe.Offsetof(s.Request), unsafe.Offsetof(s.Out),
	}
	if want := [...]uintptr{0, 0, 4, 8, 16, 24, 32, 40, 48, 56, 64}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestShape(t *testing.T) {
	for _, c := range []struct{ asked, size, alignment uintptr }{
		{0, 64 << 10, 64 << 10},
		{64<<10 + 1, 128 << 10, 128 << 10},
		{3 << 20, 3 << 20, 4 << 20},
		{8 << 20, 8 << 20, 8 << 20},
	} {
		p := stack.NewPool(c.asked)
		for _, s := range p.Slots {
			if s == nil || s.Busy != 1 {
				t.Fatal("an empty slot must look busy")
			}
		}
		s := p.Acquire()
		if p.Mask()+1 != c.alignment || s.Top()-s.Limit != c.size || (s.Limit|p.Mask())+1 != s.Top() || s.Busy != 1 {
			t.Errorf("%d bytes: mask %#x, stack [%#x, %#x), Busy %d", c.asked, p.Mask(), s.Limit, s.Top(), s.Busy)
		}
		if [2048]byte(memory(s.Top()-2048, 2048)) != [2048]byte{} {
			t.Error("the top is not zero")
		}
		if foreigntest.Call(s, foreigntest.Dig, c.size-stack.HeaderOffset-1024, 1) != 0 {
			t.Error("the stack does not hold what was stored")
		}
	}
}

func TestStacksAreReused(t *testing.T) {
	const calls = 3000
	p := stack.NewPool(64 << 10)
	p.Unregister()
	for range 3 {
		held := map[*stack.Stack]bool{}
		for range calls {
			held[p.Acquire()] = true
		}
		if len(held) != calls {
			t.Fatalf("%d calls share %d stacks", calls, len(held))
		}
		for s := range held {
			s.Release()
		}
	}
	// The search for a spare is bounded, and may miss the last few.
	if n := p.Count(); n > calls*11/10+runtime.GOMAXPROCS(0) {
		t.Errorf("%d calls at once took %d stacks", calls, n)
	}
}

// hammer has many goroutines paint stacks in every way. Two calls on one stack,
// or a sweep under a call, would change the paint.
func hammer(t *testing.T) {
	p := stack.NewPool(128 << 10)
	p.Unregister()
	var group sync.WaitGroup
	var running atomic.Int32
	for id := range uintptr(32) {
		group.Add(1)
		running.Add(1)
		go func() {
			defer group.Done()
			defer running.Add(-1)
			for i := range uintptr(2000) {
				paint, changed := id<<32|i+1, uintptr(0)
				switch i % 16 {
				case 0:
					changed = foreigntest.CallBlocking(p, foreigntest.Dig, 96<<10, paint)
				case 1:
					s := p.Acquire()
					word := (*uintptr)(unsafe.Add(unsafe.Pointer(s), -32<<10-8))
					*word = paint
					runtime.Gosched()
					changed = *word ^ paint
					s.Release()
				default:
					changed = foreigntest.CallFast(p, foreigntest.Dig, 96<<10, paint)
				}
				if changed != 0 {
					t.Errorf("call %d lost its stack", i)
					return
				}
			}
		}()
	}
	for running.Load() > 0 {
		runtime.GC()
		p.SweepAll()
		p.SweepEvicted()
	}
	group.Wait()
}

func TestCallsNeverShareAStack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	foreigntest.Disturb(t)
	hammer(t)
}

func TestWithoutLayout(t *testing.T) {
	foreigntest.PassInChild(t, func() { hammer(t) }, "RUSTGO_DEBUG=fail=all")
}

// New goroutines may land on any P, also on one beyond the slots.
func TestMorePsThanSlots(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(stack.Slots + 8))
	p := stack.NewPool(64 << 10)
	var group sync.WaitGroup
	for id := range uintptr(256) {
		group.Add(1)
		go func() {
			defer group.Done()
			if foreigntest.CallFast(p, foreigntest.Dig, 8<<10, id) != 0 {
				t.Error("a call lost its stack")
			}
		}()
	}
	group.Wait()
}

// This waits for the real timer and for real collections.
func TestIdleStacksAreTrimmed(t *testing.T) {
	p := stack.NewPool(1 << 20)
	var held []*stack.Stack
	for range 8 {
		s := p.Acquire()
		foreigntest.Call(s, foreigntest.Dig, 900<<10, 1)
		s.Out[7], memory(s.Top()-1, 1)[0] = 7, 8
		held = append(held, s)
	}
	busy, idle := held[0], held[1:]
	for _, s := range idle {
		s.Release()
	}
	for _, s := range idle {
		for atomic.LoadUint32(&s.Busy) != stack.Trimmed {
			runtime.GC()
			time.Sleep(50 * time.Millisecond)
		}
		if s.Out[7] != 7 || memory(s.Top()-1, 1)[0] != 8 {
			t.Error("the top of a stack was lost")
		}
		// Elsewhere the OS takes the pages at its leisure.
		if runtime.GOOS == "linux" && painted(s) {
			t.Error("an idle stack kept its pages")
		}
	}
	if !painted(busy) {
		t.Error("a busy stack lost its pages")
	}
	if foreigntest.CallFast(p, foreigntest.Dig, 900<<10, 2) != 0 || p.Count() != len(held) {
		t.Error("a trimmed stack was not reused")
	}
}

func painted(s *stack.Stack) bool {
	return *(*uintptr)(unsafe.Add(unsafe.Pointer(s), -512<<10-returnAddress)) != 0
}

var returnAddress = map[string]int{"amd64": 8}[runtime.GOARCH]

func BenchmarkAcquire(b *testing.B) {
	p := stack.NewPool(64 << 10)
	for b.Loop() {
		p.Acquire().Release()
	}
}
