package call

import (
	"runtime"
	"sync/atomic"
)

// goOutside is go f() for a goroutine that must not keep the caller's synctest bubble from ending.
// Only a cleanup runs outside a bubble at the request of code inside.
func goOutside(f func()) {
	// One of the program's own cleanups may be blocking all others. Then f stays in the bubble.
	const maxCollections = 1000
	started := new(atomic.Bool)
	start := func(f func()) {
		if !started.Swap(true) {
			go f()
		}
	}
	runtime.AddCleanup(new(*byte), start, f)
	for i := 0; i < maxCollections && !started.Load(); i++ {
		runtime.GC()
	}
	start(f)
}
