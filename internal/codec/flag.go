package codec

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
)

// Notify is a package's entry that wakes the futures which wait for a flag.
type Notify = func(flag uint64)

// A flag is a word on the heap that Go raises once, and that Rust can poll or wait for.
type flag struct{ word atomic.Uint32 }

func (f *flag) address() uint64 { return uint64(uintptr(unsafe.Pointer(f))) }

func (f *flag) raise() { f.word.Or(numbers.FlagRaised) }

// announce follows raise. It runs Rust's wakers, so no paused call may be waiting for this goroutine.
func (f *flag) announce(notify Notify) {
	if f.word.Load()&numbers.FlagAwaited != 0 {
		notify(f.address())
	}
	runtime.KeepAlive(f)
}
