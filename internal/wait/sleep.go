package wait

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/host"
)

// A Sleeper is Sleep, or its counterpart in the cgo backend.
type Sleeper func(address uintptr, value uint32, nanos int64) (expired bool)

// Sleep waits while the uint32 at address, in an image's memory, has the given value, for at most
// nanos nanoseconds unless that is negative. It may return early.
func Sleep(address uintptr, value uint32, nanos int64) (expired bool) {
	if goruntime.InBubble() {
		return sleepOnThread(address, value, nanos, nil)
	}
	needCourier()
	expired = Park(address, value, nanos)
	dismissCourier()
	return expired
}

func needCourier() {
	if parked.Add(1) == 1 && courier.CompareAndSwap(absent, lingering) {
		go deliverWhileNeeded()
	}
}

func dismissCourier() {
	if parked.Add(-1) == 0 && courier.Load() == resting {
		ring()
	}
}

// SleepInGo is Sleep for a word on Go's heap, whose wakers all call Wake.
func SleepInGo(word *atomic.Uint32, value uint32, nanos int64) {
	if address := uintptr(unsafe.Pointer(word)); goruntime.InBubble() {
		sleepOnThread(address, value, nanos, nil)
	} else {
		Park(address, value, nanos)
	}
	runtime.KeepAlive(word)
}

// parked counts the goroutines that need the courier.
var parked atomic.Int32

// The courier is the goroutine that empties the mailbox. It holds the one thread that waiting takes.
var courier atomic.Uint32

const (
	absent    = iota
	lingering // it will look at parked by itself
	resting   // it sleeps until the bell rings
)

// linger keeps a stream of short waits from starting a courier each.
const linger = 10 * time.Millisecond

func deliverWhileNeeded() {
	for {
		listen(int64(linger), func() bool { return false })
		if !host.CanSleep() {
			// No bell can wake a thread, so look into the mailbox now and then.
			time.Sleep(time.Millisecond)
		}
		courier.Store(resting)
		listen(-1, func() bool { return parked.Load() == 0 })
		courier.Store(absent)
		// A sleeper counts itself and then looks for the courier, so one of us sees the other.
		if parked.Load() == 0 || !courier.CompareAndSwap(absent, lingering) {
			return
		}
	}
}

// sleepOnThread is Sleep in a synctest bubble. Timers there follow a false clock, channels cannot be
// reached from outside, and a courier that started there would keep the bubble from ending.
// Whoever closes done must ring afterwards.
func sleepOnThread(address uintptr, value uint32, nanos int64, done <-chan struct{}) (expired bool) {
	w, start := new(waiter), goruntime.Nanotime()
	if !w.enqueue(address, value) {
		return false
	}
	for left := nanos; !w.woken.Load(); {
		if listen(left, func() bool { return w.woken.Load() || closed(done) }); closed(done) {
			w.withdraw()
			break
		}
		if nanos >= 0 {
			if left = nanos - (goruntime.Nanotime() - start); left <= 0 {
				return w.withdraw()
			}
		}
	}
	return false
}
