package call

import (
	"runtime"
	"sync/atomic"
)

// goOutside is go f() for a goroutine that must not keep the caller's synctest bubble from ending.
// Only a cleanup runs outside a bubble at the request of code inside.
func goOutside(f func()) {
	started := new(atomic.Bool)
	runtime.AddCleanup(new(*byte), func(f func()) {
		go f()
		started.Store(true)
	}, f)
	for !started.Load() {
		runtime.GC()
	}
}
