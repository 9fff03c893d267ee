//go:build amd64 || arm64

package native

import (
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// The goroutine is woken by the poller while the monitor sleeps, and then makes only Quick calls. If
// the monitor slept on, which it would for a minute, nothing would take the one processor from it.
func TestGoroutineIsPreemptedAfterQuickCalls(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const monotonic = 1
	alarm, err := Long(syscall.SYS_TIMERFD_CREATE, monotonic, syscall.O_NONBLOCK, 0, 0, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	file := os.NewFile(alarm, "alarm")
	defer file.Close()
	conn, _ := file.SyscallConn()

	// The alarm rings during the lease, and after it.
	for _, delay := range []time.Duration{leaseTime / 3, 3 * leaseTime} {
		for calls := 0; calls < 2*callsPerLease; calls++ {
			_, _ = Quick(syscall.SYS_GETPID, 0, 0, 0, 0, 0, 0)
		}
		setting := [2]syscall.Timespec{1: syscall.NsecToTimespec(int64(delay))}
		if _, err := Long(syscall.SYS_TIMERFD_SETTIME, alarm, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0); err != nil {
			t.Fatal(err)
		}
		var rings uint64
		if err := conn.Read(func(uintptr) bool {
			_, err := Quick(syscall.SYS_READ, alarm, uintptr(unsafe.Pointer(&rings)), 8, 0, 0, 0)
			return err != syscall.EAGAIN
		}); err != nil || rings != 1 {
			t.Fatalf("the alarm rang %d times: %v", rings, err)
		}

		var ran atomic.Bool
		go ran.Store(true)
		for start := time.Now(); !ran.Load(); {
			if time.Since(start) > 20*time.Second {
				t.Fatalf("after a wait of %v, no other goroutine can run", delay)
			}
		}
	}
}
