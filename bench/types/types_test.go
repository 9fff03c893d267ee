//go:build cgo

package types

import (
	"sync"
	"testing"

	"github.com/rustgo/rustgo/bench/types/exports"
	"github.com/rustgo/rustgo/bench/types/peer"
)

var (
	counter = exports.NewCounter(1)
	mutex   sync.RWMutex
)

// Each of these makes n calls, and returns n.
var methods = []struct {
	name  string
	count func(n int) uint64
}{
	{"rustgo", func(n int) (sum uint64) {
		for range n {
			sum = counter.Plus(sum)
		}
		return sum
	}},
	{"cgo", func(n int) (sum uint64) {
		for range n {
			sum = peer.Plus(1, sum)
		}
		return sum
	}},
	{"rwmutex", func(n int) (sum uint64) {
		for range n {
			mutex.RLock()
			sum++
			mutex.RUnlock()
		}
		return sum
	}},
}

func want(b *testing.B, got uint64) {
	if got != uint64(b.N) {
		b.Errorf("counted %d, want %d", got, b.N)
	}
}

func BenchmarkMethod(b *testing.B) {
	for _, m := range methods {
		b.Run(m.name, func(b *testing.B) { want(b, m.count(b.N)) })
	}
	b.Run("exclusive", func(b *testing.B) {
		own := exports.NewCounter(0)
		for range b.N {
			own.Add(1)
		}
		want(b, own.Plus(0))
	})
}

// BenchmarkMethodOnTwoCores makes b.N calls on each core, all on one object.
func BenchmarkMethodOnTwoCores(b *testing.B) {
	for _, m := range methods {
		b.Run(m.name, func(b *testing.B) {
			other := make(chan uint64)
			go func() { other <- m.count(b.N) }()
			want(b, m.count(b.N))
			want(b, <-other)
		})
	}
}

func BenchmarkValue(b *testing.B) {
	words := exports.Words(10)
	for _, c := range []struct {
		name string
		call func() bool
	}{
		{"object", func() bool { return exports.NewCounter(0).Close() == nil }},
		{"string", func() bool { return len(exports.Greeting()) == 16 }},
		{"bytes", func() bool { return len(exports.Zeros(4096)) == 4096 }},
		{"strings", func() bool { return len(exports.Words(1000)) == 1000 }},
		{"borrowed", func() bool { return exports.TotalLength(words) == 50 }},
		{"struct", func() bool { return exports.Echo(exports.User{ID: 1, Name: "name"}).Name == "name" }},
		{"error", func() bool { return exports.Fail() != nil }},
		{"func", func() bool { return exports.Repeat(1, increment) == 1 }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				if !c.call() {
					b.Fatal("wrong result")
				}
			}
		})
	}
}

func increment(value uint64) uint64 { return value + 1 }

// BenchmarkCallback is the price of each further callback in one call.
func BenchmarkCallback(b *testing.B) { want(b, exports.Repeat(uint64(b.N), increment)) }

type stepper struct{}

func (stepper) Step(value uint64) uint64 { return value + 1 }

// BenchmarkTraitMethod is the same for a trait's method.
func BenchmarkTraitMethod(b *testing.B) {
	b.ReportAllocs()
	want(b, exports.RepeatMethod(uint64(b.N), stepper{}))
}

// BenchmarkItem is the same for an iterator's item.
func BenchmarkItem(b *testing.B) {
	b.ReportAllocs()
	var count uint64
	for range exports.Upto(uint64(b.N)) {
		count++
	}
	want(b, count)
}
