//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package foreigntest

import (
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"testing"
	"time"
)

// Disturb runs the collector, the CPU profiler and the tracer until the test ends.
func Disturb(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pprof.StopCPUProfile)
	if err := trace.Start(io.Discard); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trace.Stop)
	stop := make(chan struct{})
	t.Cleanup(func() { stop <- struct{}{} })
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				runtime.GC()
			}
		}
	}()
}
