package library

import (
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/unwind"
)

// watches holds the panics that have begun in calls in progress, by the goroutine that calls.
type watches struct {
	count atomic.Int32
	// byCaller maps a goroutine's number to its *unwind.Watch.
	byCaller sync.Map
}

// note answers the service "panicking".
func (w *watches) note(r *libraryJob) {
	if r.caller == 0 {
		new(unwind.Watch).Note(&r.Args, false)
		return
	}
	watch, known := w.byCaller.LoadOrStore(r.caller, new(unwind.Watch))
	if !known {
		w.count.Add(1)
	}
	watch.(*unwind.Watch).Note(&r.Args, true)
}

// end prints what Rust has caught in this goroutine's call, which has returned value and word.
func (w *watches) end(report *rustgo.Panic, value, word uint64) {
	if watch, known := w.byCaller.LoadAndDelete(goruntime.Goroutine()); known {
		w.count.Add(-1)
		if word&0xff != numbers.StatusGoPanic {
			value = 0
		}
		watch.(*unwind.Watch).End(report, value)
	}
}
