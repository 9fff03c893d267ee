//go:build cgo

package cptr

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/tests/cptr/binding"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

// The states of C's await.
const waiting, released = 1, 2

var watched atomic.Pointer[weak.Pointer[byte]]

// newText returns a byte that only the call will hold.
//
//go:noinline
func newText() *byte {
	text := &new([64]byte)[0]
	*text = 5
	pointer := weak.Make(text)
	watched.Store(&pointer)
	return text
}

// givesWay runs call until this goroutine has collected twice, with one processor.
// Nothing else would run if the call kept that.
func givesWay(t *testing.T, call func(state *int32) bool) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range 3 {
		state, right := new(int32), make(chan bool)
		go func() {
			// These find the processor's stack, so that the call is on its fast path.
			for range 20 {
				var out int64
				for _, w := range onLargeStack {
					w.call(clib.Store1, ptr(&out), nil)
				}
			}
			right <- call(state)
		}()
		for atomic.LoadInt32(state) != waiting {
			time.Sleep(time.Millisecond)
		}
		runtime.GC()
		runtime.GC()
		runtime.Stack(make([]byte, 1<<16), true)
		kept := watched.Load().Value() != nil
		atomic.StoreInt32(state, released)
		if !<-right || !kept {
			t.Fatalf("the call went wrong; its text was kept: %t", kept)
		}
	}
}

func TestLongCallsGiveWay(t *testing.T) {
	// A call that kept its processor would stop this process's clocks too.
	foreigntest.PassInChild(t, func() {
		for _, w := range onLargeStack {
			givesWay(t, func(state *int32) bool {
				// Only a variable on the stack leads to the text.
				errand, out := binding.Errand{State: state, Text: newText()}, int64(0)
				w.call(clib.RunErrand, ptr(&errand), ptr(&out))
				return out == 5+77
			})
		}
		givesWay(t, func(state *int32) bool {
			return *binding.AwaitText(clib.AwaitText, state, binding.Errand{Text: newText()}) == 5
		})
	})
}
