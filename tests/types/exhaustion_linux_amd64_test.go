//go:build !race

// qemu ignores a limit on address space.

package types

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

// limitAddressSpace leaves the process so many more bytes, until lift is called.
func limitAddressSpace(t *testing.T, bytes int) (lift func()) {
	var old syscall.Rlimit
	mapped, _ := processMemory(t)
	if err := errors.Join(
		syscall.Getrlimit(syscall.RLIMIT_AS, &old),
		syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(mapped + bytes), Max: old.Max}),
	); err != nil {
		t.Fatal(err)
	}
	return func() { _ = syscall.Setrlimit(syscall.RLIMIT_AS, &old) }
}

func TestTheFirstCallFindsNoStack(t *testing.T) {
	alone(t, func() {
		lift := limitAddressSpace(t, 20<<20)
		err, _ := recovered(func() { Repeat("a", 2) }).(error)
		if lift(); !errors.Is(err, rustgo.ErrNoStack) {
			t.Errorf("got %v", err)
		}
		equal(t, Repeat("a", 2), "aa")
	})
}

func TestCallsRunOutOfStacks(t *testing.T) {
	// There a call in progress also holds a thread, for which Go would find no room.
	if usesCgo {
		return
	}
	alone(t, func() {
		// No other processor then keeps a stack.
		runtime.GOMAXPROCS(1)
		counter := NewCounter(0)
		limitAddressSpace(t, 1<<30)

		var held sync.WaitGroup
		release := make(chan bool)
		// hold returns once another call is in progress, or with its panic.
		hold := func() error {
			outcome := make(chan error, 2)
			held.Add(1)
			go func() {
				defer held.Done()
				err, _ := recovered(func() { HoldBallast(func() { outcome <- nil; <-release }) }).(error)
				outcome <- err
			}()
			return <-outcome
		}
		calls, err := 0, hold()
		// The upkeep of the heap may have had the last stack for a moment.
		for range 3 {
			for time.Sleep(10 * time.Millisecond); err == nil; err = hold() {
				calls++
			}
			err = hold()
		}
		if !errors.Is(err, rustgo.ErrNoStack) || !strings.Contains(err.Error(), fmt.Sprintf("beside %d others", calls)) {
			t.Fatalf("after %d calls: %v", calls, err)
		}

		// Its drop must wait, and the statistics do without.
		runtime.KeepAlive(counter)
		runtime.GC()
		rustHeapInUse()

		release <- true
		var spawned error
		for recovered(func() { spawned = TrySpawn() }) != nil {
			runtime.Gosched()
		}
		if spawned == nil || !strings.Contains(spawned.Error(), "os error 11") {
			t.Errorf("a thread without a stack: %v", spawned)
		}
		close(release)
		held.Wait()
		equal(t, TrySpawn(), nil)
		noCounters()
	})
}
