//go:build cgo && linux && amd64

package calls

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo/bench/calls/exports"
)

type solver interface {
	Solve()
	Solving() bool
	Interrupt()
}

// goSolver is exports.Solver in Go.
type goSolver struct{ solving, interrupted atomic.Bool }

func (s *goSolver) Solve() {
	for s.solving.Store(true); !s.interrupted.Load(); {
	}
}
func (s *goSolver) Solving() bool { return s.solving.Load() }
func (s *goSolver) Interrupt()    { s.interrupted.Store(true) }

// collectBeside times a collection that starts just after an endless call has.
func collectBeside(s solver) time.Duration {
	done := make(chan bool)
	go func() { s.Solve(); close(done) }()
	for !s.Solving() {
		runtime.Gosched()
	}
	began := time.Now()
	runtime.GC()
	took := time.Since(began)
	s.Interrupt()
	<-done
	return took
}

// firstUse is measured once, since a process has only one.
var firstUse = sync.OnceValue(func() time.Duration { return collectBeside(exports.NewSolver()) })

func BenchmarkCollectorBesideANewCall(b *testing.B) {
	first := firstUse()
	quick := exports.NewSolver()
	quick.Interrupt()
	for range 1_000_000 {
		quick.Solve()
	}
	for name, once := range map[string]func() time.Duration{
		"go":        func() time.Duration { return collectBeside(new(goSolver)) },
		"first":     func() time.Duration { return first },
		"millionth": func() time.Duration { return collectBeside(exports.NewSolver()) },
	} {
		b.Run(name, func(b *testing.B) {
			var total time.Duration
			for range b.N {
				total += once()
			}
			b.ReportMetric(float64(total)/float64(b.N), "ns/op")
		})
	}
}

// BenchmarkTimerOnOneProcessor reports the longest that a timer which is due at once takes to end a call.
func BenchmarkTimerOnOneProcessor(b *testing.B) {
	for name, newSolver := range map[string]func() solver{
		"go":     func() solver { return new(goSolver) },
		"rustgo": func() solver { return exports.NewSolver() },
	} {
		b.Run(name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			var longest time.Duration
			for range max(b.N, 20) {
				s, began := newSolver(), time.Now()
				time.AfterFunc(time.Microsecond, s.Interrupt)
				s.Solve()
				longest = max(longest, time.Since(began))
			}
			b.ReportMetric(longest.Seconds()*1000, "ms")
		})
	}
}
