//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package host_test

import (
	"bytes"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/host"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/stack"
)

const size = 1 << 20

var pool = stack.NewPool(256 << 10)

// call also checks that callee-saved registers survive.
func call(index int, args ...uintptr) uintptr {
	return foreigntest.CallFast(pool, host.Table()[index], args...)
}

func memory(address, size uintptr) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

func mapped(t *testing.T) uintptr {
	address := call(numbers.HostMap, size)
	if address == 0 || address%4096 != 0 {
		t.Fatalf("map gave %#x", address)
	}
	return address
}

func TestMap(t *testing.T) {
	address := mapped(t)
	defer call(numbers.HostUnmap, address, size)
	m := memory(address, size)
	if bytes.Count(m, []byte{0}) != size {
		t.Error("new memory is not zero")
	}
	m[0], m[size-1] = 1, 2
	call(numbers.HostDiscard, address+64<<10, size-128<<10)
	m[size/2] = 3
	if m[0] != 1 || m[size-1] != 2 || m[size/2] != 3 {
		t.Error("discard lost memory outside its range, or left it unusable")
	}
	if address := call(numbers.HostMap, 1<<62); address != 0 {
		t.Errorf("an impossible map gave %#x", address)
	}
}

func TestUnmap(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		address := mapped(t)
		call(numbers.HostUnmap, address, size)
		foreigntest.CallFast(pool, foreigntest.Load, address)
	})
	if status != 2 || !bytes.Contains([]byte(output), []byte("at address")) {
		t.Errorf("the memory is still there: status %d\n%s", status, output)
	}
}

func TestRemap(t *testing.T) {
	address := mapped(t)
	memory(address, size)[size-1] = 7
	if moved := call(numbers.HostRemap, address, size, 1<<62); moved != 0 {
		t.Fatalf("an impossible remap gave %#x", moved)
	}
	length := uintptr(size)
	moved := call(numbers.HostRemap, address, size, 64*size)
	if (moved != 0) != (runtime.GOOS == "linux") {
		t.Fatalf("remap gave %#x", moved)
	}
	if moved != 0 {
		address, length = moved, 64*size
		memory(address, length)[length-1] = 1
	}
	if memory(address, length)[size-1] != 7 {
		t.Error("the contents were lost")
	}
	call(numbers.HostUnmap, address, length)
}

func checkClocks(t *testing.T) {
	const slack = int64(50 * time.Millisecond) // Go's own clocks are coarse on Windows
	before := time.Now()
	wall, start := int64(call(numbers.HostClock, 0)), int64(call(numbers.HostClock, 1))
	if wall < before.UnixNano()-slack || wall > time.Now().UnixNano()+slack {
		t.Errorf("the time is %v, not %v", time.Unix(0, wall), before)
	}
	time.Sleep(3 * time.Duration(slack))
	if elapsed := int64(call(numbers.HostClock, 1)) - start; elapsed < 2*slack || elapsed > int64(time.Since(before))+slack {
		t.Errorf("%v passed, not %v", time.Since(before), time.Duration(elapsed))
	}
}

func TestClock(t *testing.T) { checkClocks(t) }

func TestClockWithoutVDSO(t *testing.T) {
	foreigntest.PassInChild(t, func() { checkClocks(t) }, "RUSTGO_DEBUG=fail=vdso")
}

func TestRandom(t *testing.T) {
	address := mapped(t)
	defer call(numbers.HostUnmap, address, size)
	m := memory(address, size)
	for _, n := range []uintptr{0, 256} {
		if call(numbers.HostRandom, address, n) != 1 || call(numbers.HostRandom, address+512, n) != 1 {
			t.Fatalf("cannot fill %d bytes", n)
		}
	}
	if bytes.Equal(m[240:256], m[752:768]) || bytes.Count(m[256:512], []byte{0}) != 256 {
		t.Errorf("got %x", m[:768])
	}
}

//go:nosplit
//go:norace
func wait(word *atomic.Uint32, value uint32, nanos int64) {
	goruntime.EnterSyscallBlock()
	host.Wait(uintptr(unsafe.Pointer(word)), value, nanos)
	goruntime.ExitSyscall()
}

var word atomic.Uint32

func TestWaitReturnsByItself(t *testing.T) {
	word.Store(1)
	wait(&word, 2, -1)
	wait(&word, 1, 0)
	wait(&word, 1, 1)
	// It may return early, but must not make a habit of it.
	returns := 0
	for start := time.Now(); time.Since(start) < 100*time.Millisecond; returns++ {
		wait(&word, 1, int64(20*time.Millisecond))
	}
	if returns > 50 {
		t.Errorf("%d waits of 20 ms fitted in 100 ms", returns)
	}
}

func checkWake(waiters int, wake func(address uintptr)) {
	word.Store(0)
	done := make(chan struct{})
	for i := range waiters {
		go func() {
			for word.Load() == 0 {
				wait(&word, 0, []int64{-1, 1<<63 - 1}[i%2])
			}
			done <- struct{}{}
		}()
	}
	time.Sleep(50 * time.Millisecond) // so that they sleep; it holds either way
	word.Store(1)
	wake(uintptr(unsafe.Pointer(&word)))
	for range waiters {
		<-done
	}
}

func checkWakes() {
	checkWake(1, func(address uintptr) { call(numbers.HostWake, address, 0) })
	checkWake(4, func(address uintptr) { call(numbers.HostWake, address, 1) })
	checkWake(1, func(address uintptr) { host.Wake(address, false) })
	checkWake(4, func(address uintptr) { host.Wake(address, true) })
}

func TestWake(t *testing.T) {
	foreigntest.Disturb(t)
	checkWakes()
}

func TestWakeWithoutLayout(t *testing.T) {
	foreigntest.PassInChild(t, checkWakes, "RUSTGO_DEBUG=fail=all")
}

func TestTableUnderSignals(t *testing.T) {
	foreigntest.Disturb(t)
	var last int64
	for range 2000 {
		address := mapped(t)
		call(numbers.HostRandom, address, 256)
		call(numbers.HostDiscard, address, size)
		host.Wake(address, true)
		call(numbers.HostUnmap, address, size)
		for range 100 {
			now := int64(call(numbers.HostClock, 1))
			if now < last {
				t.Fatalf("the clock went from %d to %d", last, now)
			}
			last = now
		}
	}
}
