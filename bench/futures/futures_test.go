//go:build cgo && linux

package futures

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rustgo/rustgo/bench/types/exports"
	"github.com/rustgo/rustgo/bench/types/peer"
)

var sink uint64

// BenchmarkReady times calls that never wait, with a context that can be cancelled.
func BenchmarkReady(b *testing.B) {
	b.Run("rustgo", func(b *testing.B) {
		b.ReportAllocs()
		ctx, sum := b.Context(), uint64(0)
		for i := range uint64(b.N) {
			sum, _ = exports.AddAtOnce(ctx, sum, i)
		}
		sink = sum
	})
	b.Run("method", func(b *testing.B) {
		ctx, sum, counter := b.Context(), uint64(0), exports.NewCounter(1)
		for range b.N {
			sum, _ = counter.PlusAtOnce(ctx, sum)
		}
		sink = sum
	})
	b.Run("cgo", func(b *testing.B) {
		var sum uint64
		for i := range uint64(b.N) {
			sum = peer.Plus(sum, i)
		}
		sink = sum
	})
}

var (
	goStarted atomic.Int64
	silent    = make(chan struct{})
)

// goNever is Never as Go would have it.
func goNever(ctx context.Context) error {
	goStarted.Add(1)
	select {
	case <-silent:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

var sides = []struct {
	name    string
	never   func(context.Context) error
	started func() int
}{
	{"go", goNever, func() int { return int(goStarted.Load()) }},
	{"rustgo", exports.Never, exports.Started},
}

// BenchmarkCancel reports the median time from cancel to the return of a call whose goroutine is parked. With
// one processor that is the work itself, and not the system's delay in waking a thread.
func BenchmarkCancel(b *testing.B) {
	for _, side := range sides {
		b.Run(side.name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			contexts, returned, epoch := make(chan context.Context), make(chan time.Duration), time.Now()
			defer close(contexts)
			go func() {
				for ctx := range contexts {
					_ = side.never(ctx)
					returned <- time.Since(epoch)
				}
			}()
			times := make([]time.Duration, b.N)
			for i := range times {
				ctx, cancel := context.WithCancel(context.Background())
				before := side.started()
				for contexts <- ctx; side.started() == before; {
					runtime.Gosched()
				}
				// The first reading of the clock takes off what the second adds.
				first, second := time.Since(epoch), time.Since(epoch)
				cancel()
				times[i] = <-returned - second - (second - first)
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[b.N/2]), "ns/op")
		})
	}
}

func residentBytes(b *testing.B) float64 {
	debug.FreeOSMemory()
	var size, resident int
	text, err := os.ReadFile("/proc/self/statm")
	if _, scanned := fmt.Sscan(string(text), &size, &resident); err != nil || scanned != nil {
		b.Fatal(err, scanned)
	}
	return float64(resident * os.Getpagesize())
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPending reports what 100,000 pending calls take, beyond as many goroutines in a select.
// Those stay meanwhile, so that the calls reuse nothing of theirs.
func BenchmarkPending(b *testing.B) {
	const calls = 100_000
	ctx, cancel := context.WithCancel(context.Background())
	var ended sync.WaitGroup
	defer ended.Wait()
	defer cancel()
	var each [2]float64
	for i, side := range sides {
		before, all := residentBytes(b), side.started()+calls
		for range calls {
			ended.Add(1)
			go func() {
				_ = side.never(ctx)
				ended.Done()
			}()
		}
		for side.started() < all {
			time.Sleep(time.Millisecond)
		}
		each[i] = (residentBytes(b) - before) / calls
	}
	b.ReportMetric((each[1]-each[0])/1024, "KiB")
	b.ReportMetric(float64(pprof.Lookup("threadcreate").Count()), "threads")

	time.Sleep(100 * time.Millisecond)
	before := processorTime(b)
	time.Sleep(time.Second)
	b.ReportMetric(float64(processorTime(b)-before)/1e6, "ms")
}
