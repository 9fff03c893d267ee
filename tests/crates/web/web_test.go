package web

import (
	"context"
	"flag"
	"os"
	"runtime/pprof"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/tests/internal/leaks"
)

var soak = flag.Duration("soak", 0, "repeat the scenarios for this long, rather than once")

var scenarios = map[string]func(*testing.T){
	"requests":         requests,
	"uploads":          uploads,
	"downloads":        downloads,
	"cancels":          cancels,
	"abandons":         abandons,
	"bad servers":      badServers,
	"a deaf server":    aServerThatNeverReads,
	"strangers":        strangers,
	"Go verifies":      goVerifies,
	"hyper":            hyperServes,
	"hyper streams":    hyperStreams,
	"hyper, bad peers": hyperOutlivesBadClients,
	"WebSocket":        webSocket,
	"Redis":            redis,
}

// TestMain makes what lasts for good: Go's poller, and the runtime that all exports share.
func TestMain(m *testing.M) {
	must(NewServer(context.Background(), nil, nil)).Close()
	os.Exit(m.Run())
}

// guard stops the program if the test hangs, and fails the test if it leaves a descriptor open.
func guard(t *testing.T) {
	timer := time.AfterFunc(5*time.Minute, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
		panic(t.Name() + " hangs")
	})
	t.Cleanup(func() { timer.Stop() })
	leaks.Watch(t, "descriptors in Rust", 0, Descriptors)
	leaks.Watch(t, "descriptors of the process", 0, leaks.Descriptors)
}

func TestScenarios(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			guard(t)
			scenario(t)
		})
	}
}

func TestAllAtOnceUnderTheCollectorAndProfiler(t *testing.T) {
	round := func(t *testing.T) {
		guard(t)
		for name, scenario := range scenarios {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				scenario(t)
			})
		}
	}
	foreigntest.Disturb(t)
	t.Run("first", round)
	// The slack is for what Tokio's workers and the pooled threads keep for themselves.
	leaks.Watch(t, "bytes on Rust's heap", 4<<20, func() int {
		var heap rustgo.MemStats
		rustgo.ReadMemStats(&heap)
		return int(heap.HeapAlloc)
	})
	for start := time.Now(); time.Since(start) < *soak && !t.Failed(); {
		t.Run("again", round)
	}
}
