package network

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/tests/internal/leaks"
)

var soak = flag.Duration("soak", 0, "repeat the checks for this long, rather than once")

func TestAllAtOnceUnderTheCollectorAndProfiler(t *testing.T) {
	prefix := ""
	if testing.Short() {
		prefix = "failures::"
	}
	round := func(t *testing.T) {
		leaks.Watch(t, "descriptors", 0, leaks.Descriptors)
		runChecks(t, prefix, (*testing.T).Parallel)
	}
	foreigntest.Disturb(t)
	t.Run("first", round)
	// The slack is for the courier, the profiler's helpers, and what pooled threads keep for themselves.
	leaks.Watch(t, "goroutines", 4, runtime.NumGoroutine)
	leaks.Watch(t, "bytes on Rust's heap", 1<<20, func() int {
		var heap rustgo.MemStats
		rustgo.ReadMemStats(&heap)
		return int(heap.HeapAlloc)
	})
	for start := time.Now(); time.Since(start) < *soak && !t.Failed(); {
		t.Run("again", round)
	}
}
