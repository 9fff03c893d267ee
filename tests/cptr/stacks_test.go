//go:build cgo

package cptr

import (
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

// atDepth calls f under n frames, and returns n.
//
//go:noinline
func atDepth(n int64, f func()) int64 {
	if n == 0 {
		f()
		return 0
	}
	return atDepth(n-1, f) + 1
}

// atEveryDepth calls f on new goroutines, so that some run out of stack at each point within it.
func atEveryDepth(t *testing.T, f func()) {
	var wg sync.WaitGroup
	for depth := range int64(600) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			equal(t, atDepth(depth, f), depth)
		}()
	}
	wg.Wait()
}

func TestPointersFollowAGrowingStack(t *testing.T) {
	each(t, allWays, func(t *testing.T, w way) {
		atEveryDepth(t, func() {
			value, out := int64(41), int64(0)
			indirect := &value
			w.call(clib.Follow, ptr(&indirect), ptr(&out))
			equal(t, [2]int64{value, out}, [2]int64{42, 42})
		})
	})
}

// Programs written for other libraries pass sizes in this way.
func TestSmallNumbersAsPointers(t *testing.T) {
	numbers := [2]uintptr{7, 4095}
	pointers := (*[2]ptr)(unsafe.Pointer(&numbers))
	atEveryDepth(t, func() {
		var switched, inPlace int64
		asmcall.CallFuncG0P3(clib.Store3, ptr(&switched), pointers[0], pointers[1])
		asmcall.CallFuncP3(clib.Store3, ptr(&inPlace), pointers[1], nil)
		equal(t, [2]int64{switched, inPlace}, [2]int64{74095, 40950000})
	})
}

// An overrun would land in the frames of the goroutine whose stack lies below.
func TestInPlaceRoomAndAlignment(t *testing.T) {
	atEveryDepth(t, func() {
		for range 3 {
			misalignment := int64(-1)
			asmcall.CallFuncP1(clib.FillRoom, ptr(&misalignment))
			equal(t, misalignment, 0)
			runtime.Gosched()
		}
	})
}

func TestLargeStack(t *testing.T) {
	each(t, onLargeStack, func(t *testing.T, w way) {
		size, out := int64(7<<20), int64(0)
		w.call(clib.UseStack, ptr(&size), ptr(&out))
		equal(t, out, 7<<10)
		w.call(clib.BigFrame, ptr(&out), nil)
		equal(t, out, 256)
		w.call(clib.FillRoom, ptr(&out), nil)
		equal(t, out, 0)
		w.call(clib.HandleException, ptr(&out), nil)
		equal(t, out, 1)
	})
}

func TestTenThousandGoroutinesStaySmall(t *testing.T) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	var called, finished sync.WaitGroup
	release := make(chan struct{})
	for range 10000 {
		called.Add(1)
		finished.Add(1)
		go func() {
			defer finished.Done()
			var out int64
			for _, w := range []way{switched, direct, generated} {
				w.call(clib.FillRoom, ptr(&out), nil)
			}
			called.Done()
			<-release
		}()
	}
	called.Wait()
	runtime.ReadMemStats(&after)
	close(release)
	finished.Wait()
	used := int64(after.StackInuse+after.HeapInuse) - int64(before.StackInuse+before.HeapInuse)
	t.Logf("%d MB", used/1e6)
	if used > 100e6 {
		t.Errorf("10,000 goroutines hold %d bytes", used)
	}
}
