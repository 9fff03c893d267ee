//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package wait

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/host"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/stack"
)

var (
	pool          = stack.NewPool(256 << 10)
	post, awaited = Functions(host.Table()[numbers.HostWake])
	// Globals stay in place, as Rust's memory does.
	words [2]atomic.Uint32
)

func addressOf(i int) uintptr { return uintptr(unsafe.Pointer(&words[i])) }

// call calls as an image does, and checks that callee-saved registers survive.
func call(function uintptr, args ...uintptr) uintptr {
	return foreigntest.CallFast(pool, function, args...)
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

func asleep(i int) int { return int(box.waiters[bucketOf(addressOf(i))].Load()) }

// crowd puts count goroutines to sleep on a word, until the test ends at the latest.
func crowd(t *testing.T, i, count int, sleep Sleeper) {
	var sleepers sync.WaitGroup
	for range count {
		sleepers.Add(1)
		go func() {
			defer sleepers.Done()
			sleep(addressOf(i), words[i].Load(), -1)
		}()
	}
	t.Cleanup(func() {
		Wake(addressOf(i), All)
		sleepers.Wait()
	})
	until(t, "the crowd", func() bool { return asleep(i) == count })
}

var sleepers = map[string]Sleeper{"parked": Sleep, "on a thread": func(address uintptr, value uint32, nanos int64) bool {
	return sleepOnThread(address, value, nanos, nil)
}}

func TestWakesTakeTheirNumber(t *testing.T) {
	for name, sleep := range sleepers {
		t.Run(name, func(t *testing.T) {
			if call(awaited, addressOf(0)) != 0 {
				t.Error("a word without waiters is awaited")
			}
			crowd(t, 0, 8, sleep)
			crowd(t, 1, 1, sleep)
			if call(awaited, addressOf(0)) == 0 {
				t.Error("a word with waiters is not awaited")
			}
			call(post, addressOf(0), 0)
			until(t, "one to wake", func() bool { return asleep(0) < 8 })
			if woken := Wake(addressOf(0), 3); woken != 3 || asleep(0) != 4 {
				t.Errorf("%d woke, and %d are left", woken, asleep(0))
			}
			call(post, addressOf(0), 1)
			until(t, "all to wake", func() bool { return asleep(0) == 0 })
			if asleep(1) != 1 {
				t.Error("another word's waiter woke")
			}
		})
	}
}

func TestAFullMailboxLosesNothing(t *testing.T) {
	// Park brings no courier, so the letters pile up.
	until(t, "the courier to leave", func() bool { return courier.Load() == absent })
	crowd(t, 0, 3*letters, Park)
	crowd(t, 1, 5, Park)
	call(post, addressOf(1), 1)
	for range 2 * letters {
		call(post, addressOf(0), 0)
	}
	if deliver(); asleep(0) != letters || asleep(1) != 0 {
		t.Errorf("%d and %d are left", asleep(0), asleep(1))
	}
}

func TestASleepChecksItsWordAndItsTime(t *testing.T) {
	for name, sleep := range sleepers {
		value := words[0].Load()
		if sleep(addressOf(0), value+1, -1) || !sleep(addressOf(0), value, 0) || !sleep(addressOf(0), value, 1e6) || asleep(0) != 0 {
			t.Errorf("%s: a wrong answer, or %d left in the queue", name, asleep(0))
		}
	}
}

// A wake that is counted must not go to a sleep that reports a timeout.
func TestAWakeAndATimeoutNeverBothWin(t *testing.T) {
	for name, sleep := range sleepers {
		var claimed, received atomic.Int32
		var done atomic.Bool
		go func() {
			defer done.Store(true)
			for i := range 300 {
				if !sleep(addressOf(0), words[0].Load(), int64(i)*100) {
					received.Add(1)
				}
			}
		}()
		for !done.Load() {
			claimed.Add(int32(Wake(addressOf(0), 1)))
			time.Sleep(10 * time.Microsecond)
		}
		if claimed.Load() != received.Load() {
			t.Errorf("%s: %d wakes were claimed, and %d received", name, claimed.Load(), received.Load())
		}
	}
}

// This is how images of contracts 1 and 2 wake. The courier comes and goes meanwhile.
func TestNoLetterIsLost(t *testing.T) {
	foreigntest.Disturb(t)
	const rounds = 3000
	words[0].Store(0)
	var finished atomic.Int32
	for player := range uint32(2) {
		go func() {
			defer finished.Add(1)
			for turn := player; turn < rounds; turn += 2 {
				for now := words[0].Load(); now != turn; now = words[0].Load() {
					Sleep(addressOf(0), now, -1)
				}
				words[0].Add(1)
				call(post, addressOf(0), 0)
			}
		}()
	}
	until(t, "the game", func() bool { return finished.Load() == 2 })
}

func TestTheCourierRestsAndThenLeaves(t *testing.T) {
	crowd(t, 0, 1, Sleep)
	until(t, "a sleep without a time limit", func() bool { return courier.Load() == resting })
	Wake(addressOf(0), 1)
	until(t, "the courier to leave", func() bool { return courier.Load() == absent })
}

// On macOS and Windows no thread can then sleep, so the courier must nap rather than spin.
func TestTheCourierWithoutLayout(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		crowd(t, 0, 1, Sleep)
		until(t, "the courier to idle", func() bool {
			stacks := make([]byte, 1<<16)
			for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
				if strings.Contains(stack, "wait.deliverWhileNeeded(") {
					return host.CanSleep() || strings.Contains(stack, "time.Sleep(")
				}
			}
			return false
		})
		call(post, addressOf(0), 0)
		until(t, "the wake", func() bool { return asleep(0) == 0 })
	}, "RUSTGO_DEBUG=fail=all")
}
