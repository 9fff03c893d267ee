package waits

import (
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/bench/types/exports"
)

var (
	one  = [1]byte{1}
	hour = time.Hour
)

// A semaphore is its two operations.
type semaphore struct{ give, take func() }

var semaphores = []struct {
	name string
	make func() semaphore
}{
	{"go", func() semaphore {
		left, added := 0, sync.NewCond(new(sync.Mutex))
		return semaphore{func() {
			added.L.Lock()
			left++
			added.L.Unlock()
			added.Signal()
		}, func() {
			added.L.Lock()
			for left == 0 {
				added.Wait()
			}
			left--
			added.L.Unlock()
		}}
	}},
	{"rustgo", func() semaphore {
		t := exports.NewTickets()
		return semaphore{func() { t.Give(&one) }, func() { t.Take(nil) }}
	}},
	{"timed", func() semaphore {
		t := exports.NewTickets()
		return semaphore{func() { t.Give(&one) }, func() { t.Take(&hour) }}
	}},
	{"stackBuffer", func() semaphore {
		t := exports.NewTickets()
		return semaphore{func() {
			// This leaves a free Rust stack at hand. Without one, Give would get a copy of its buffer.
			t.Sleeps()
			t.Give(&[1]byte{1})
		}, func() { t.Take(nil) }}
	}},
}

// BenchmarkPingPong times a round trip between two goroutines: two waits and two wakes.
func BenchmarkPingPong(b *testing.B) {
	for _, kind := range semaphores {
		b.Run(kind.name, func(b *testing.B) {
			ping, pong := kind.make(), kind.make()
			go func(rounds int) {
				for range rounds {
					ping.take()
					pong.give()
				}
			}(b.N)
			for range b.N {
				ping.give()
				pong.take()
			}
		})
	}
}

// BenchmarkCrowd lets 25,000 waiters go, one by one. Half of them have a time limit.
func BenchmarkCrowd(b *testing.B) {
	const crowd = 25_000
	for b.Loop() {
		tickets, served := exports.NewTickets(), make(chan bool)
		for i := range crowd {
			go func() {
				tickets.Take([]*time.Duration{nil, &hour}[i%2])
				served <- true
			}()
		}
		for tickets.Sleeps() < crowd {
			time.Sleep(time.Millisecond)
		}
		for range crowd {
			tickets.Give(&one)
			<-served
		}
		b.ReportMetric(float64(tickets.Sleeps())/crowd, "wake-ups")
		b.ReportMetric(float64(pprof.Lookup("threadcreate").Count()), "threads")
	}
}
