package calls

import (
	"io"
	"math/bits"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
)

func TestConstants(t *testing.T) {
	for i := range 256 {
		if got := Square(byte(i)); got != uint32(i*i) {
			t.Errorf("Square(%d) = %d", i, got)
		}
	}
}

func TestJumpTable(t *testing.T) {
	const a, b = 1000, 7
	for operation, want := range []uint64{a + b, a - b, a * b, a / b, a ^ b, bits.RotateLeft64(a, b), a, 0} {
		if got := Operate(byte(operation), a, b); got != want {
			t.Errorf("operation %d: got %d, want %d", operation, got, want)
		}
	}
}

func TestVtables(t *testing.T) {
	for i, want := range []string{"7", "seven", "7.5", "七"} {
		if got := Display(i); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStatics(t *testing.T) {
	start, _ := Count()
	for want := start + 1; want < start+5; want++ {
		if a, b := Count(); a != want || b != want+100 {
			t.Errorf("got %d and %d, want %d and %d", a, b, want, want+100)
		}
	}
	if got := PackedPointer(); got != 43 {
		t.Errorf("packed static: got %d", got)
	}
}

func TestOveralignedStatics(t *testing.T) {
	for range 3 {
		if offset, added, held := AlignedStatics(); offset != 0 || added != 1 || held != 84 {
			t.Errorf("got %d, %d, %d; want 0, 1, 84", offset, added, held)
		}
	}
}

func TestNamedSections(t *testing.T) {
	a, b := CountBesideConstants()
	if c, d := CountBesideConstants(); c != a+1 || d != b+1 {
		t.Errorf("counted from %d and %d to %d and %d", a, b, c, d)
	}
	if got := SumOfPlugins(); got != 23 {
		t.Errorf("plugins: got %d", got)
	}
}

func TestHandWrittenAssembly(t *testing.T) {
	for range 3 {
		if failures := AssemblyFailures(); failures != 0 {
			t.Errorf("failed checks: %b", failures)
		}
	}
}

// On arm64 Go's signal handlers read that register, so the profiler and the collector run beside it.
func TestAssemblyMayUseTheGoroutinesRegister(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		t.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	var callers sync.WaitGroup
	for range 4 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for rounds := uint64(1); rounds < 1<<19; rounds *= 2 {
				if got, want := Juggle(rounds); got != want || got == 0 {
					t.Errorf("%d rounds: got %#x, want %#x", rounds, got, want)
				}
				runtime.GC()
			}
		}()
	}
	callers.Wait()
}
