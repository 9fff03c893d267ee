package calls

import (
	"runtime"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// yields reports whether the collector and this goroutine run during hold, with
// one processor. If they cannot, nothing releases it, and it gives up.
func yields(hold func() bool) bool {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	Release(false)
	released := make(chan bool, 1)
	go func() { released <- hold() }()
	for Running() == 0 && len(released) == 0 {
		runtime.Gosched()
	}
	runtime.GC()
	Release(true)
	return <-released
}

func wantYields(t *testing.T, hold func() bool) {
	t.Helper()
	if !yields(hold) {
		t.Error("the call held up the program")
	}
}

func repeat(call func() bool) {
	for range 200_000 {
		call()
	}
}

// The tests run in new processes, where no call has been seen yet.

func TestLongCallsYieldOnFirstUse(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		for range 3 {
			wantYields(t, HoldAlways)
			wantYields(t, HoldBlocking)
		}
	})
}

func TestLargeInputsYieldBetweenShortCalls(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		input := make([]byte, 2000)
		for range 3 {
			repeat(func() bool { return HoldIfLarge(input[:16]) || HoldIfMany(16) })
			wantYields(t, func() bool { return HoldIfLarge(input) })
			wantYields(t, func() bool { return HoldIfMany(2000) })
		}
	})
}

func TestUnpredictableCallsHoldUpOnlyOnce(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		for _, hold := range []func() bool{HoldUnpredictably, HoldUnpredictablySwitched} {
			long := func() bool {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
				SetLong(uint64(foreigntest.SignalCounter()))
				defer SetLong(0)
				return hold()
			}
			repeat(hold)
			yields(long) // this one may hold the program up
			for range 2 {
				repeat(hold)
				wantYields(t, long)
			}
		}
	})
}
