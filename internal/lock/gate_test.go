package lock

import (
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/wait"
)

// cell has a lock and a value that is not closed, at an address that never changes.
var cell struct {
	state atomic.Uint32
	_     uint32
	value uintptr
}

func TestSharedCallSleepsAtTheGateOfTheOtherQueue(t *testing.T) {
	lock := wantedLock{address: uintptr(unsafe.Pointer(&cell))}
	cell.value = 1
	for _, w := range []*Waiter{{}, NewCancellable(t.Context())} {
		cell.state.Store(lockReader | lockGate)
		var asleep, returned atomic.Bool
		w.Sleep = func(address uintptr, value uint32, _ int64) bool {
			asleep.Store(true)
			// Without a limit, only the gate's opening ends this.
			return wait.Park(address, value, -1)
		}
		done := make(chan uint64)
		go func() {
			refused := w.Await(uint64(lock.address), 0)
			returned.Store(true)
			done <- refused
		}()
		for !asleep.Load() && !returned.Load() {
			runtime.Gosched()
		}
		if returned.Load() {
			t.Error("the call would try again while the gate is closed")
		}
		lock.openGate()
		if refused := <-done; refused != 0 {
			t.Errorf("refused with %#x", refused)
		}
	}
}
