//go:build cgo && linux && amd64

package calls

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/rustgo/rustgo/bench/calls/exports"
)

func residentBytes(b *testing.B) float64 {
	debug.FreeOSMemory()
	var size, resident int
	text, err := os.ReadFile("/proc/self/statm")
	if _, scanned := fmt.Sscan(string(text), &size, &resident); err != nil || scanned != nil {
		b.Fatal(err, scanned)
	}
	return float64(resident * os.Getpagesize())
}

// BenchmarkIdleGoroutines reports the memory of 100,000 goroutines that have each made a call.
// Its file comes last, which spares the other benchmarks its garbage.
func BenchmarkIdleGoroutines(b *testing.B) {
	const goroutines = 100_000
	for name, call := range map[string]func(a, b uint64) uint64{"go": goAdd, "switched": exports.AddOrAsk, "blocking": exports.AddBlocking} {
		b.Run(name, func(b *testing.B) {
			before := residentBytes(b)
			var called, ended sync.WaitGroup
			end := make(chan bool)
			for range goroutines {
				called.Add(1)
				ended.Add(1)
				go func() {
					call(1, 2)
					called.Done()
					<-end
					ended.Done()
				}()
			}
			called.Wait()
			b.ReportMetric((residentBytes(b)-before)/goroutines/1024, "KiB")
			close(end)
			ended.Wait()
		})
	}
}
