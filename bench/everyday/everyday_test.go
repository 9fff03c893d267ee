package everyday

import (
	"testing"

	"github.com/rustgo/rustgo/bench/everyday/exports"
	"github.com/rustgo/rustgo/bench/everyday/plain"
)

const text = "nineteen bytes long"

// run times a loop that makes n calls and returns the sum of their results, which
// must come to each for every call. The loops are written out, as a func value or
// b.Loop would cost as much as the call.
func run(b *testing.B, name string, each uint64, loop func(n int) uint64) {
	b.Run(name, func(b *testing.B) {
		if got, want := loop(b.N), each*uint64(b.N); got != want {
			b.Fatalf("the results add up to %d, want %d", got, want)
		}
	})
}

func BenchmarkLookup(b *testing.B) {
	run(b, "go", 7, func(n int) (sum uint64) {
		for range n {
			sum += plain.Lookup(3)
		}
		return sum
	})
	run(b, "rustgo", 7, func(n int) (sum uint64) {
		for range n {
			sum += exports.Lookup(3)
		}
		return sum
	})
}

func BenchmarkLoop(b *testing.B) {
	input := []byte(text[:16])
	run(b, "go", plain.Hash(input), func(n int) (sum uint64) {
		for range n {
			sum += plain.Hash(input)
		}
		return sum
	})
	run(b, "rustgo", plain.Hash(input), func(n int) (sum uint64) {
		for range n {
			sum += exports.Hash(input)
		}
		return sum
	})
}

func BenchmarkResult(b *testing.B) {
	run(b, "go", 2, func(n int) (sum uint64) {
		for range n {
			value, err := plain.Subtract(5, 3)
			if err != nil {
				return 0
			}
			sum += value
		}
		return sum
	})
	run(b, "rustgo", 2, func(n int) (sum uint64) {
		for range n {
			value, err := exports.Subtract(5, 3)
			if err != nil {
				return 0
			}
			sum += value
		}
		return sum
	})
}

func BenchmarkText(b *testing.B) {
	run(b, "go", 19, func(n int) (sum uint64) {
		for range n {
			sum += uint64(len(plain.Text()))
		}
		return sum
	})
	run(b, "borrowed", 19, func(n int) (sum uint64) {
		for range n {
			sum += uint64(len(keep(exports.BorrowedText())))
		}
		return sum
	})
	run(b, "owned", 19, func(n int) (sum uint64) {
		for range n {
			sum += uint64(len(keep(exports.OwnedText())))
		}
		return sum
	})
}

var kept string

// keep makes a string outlive the call, so that it is on the heap as Go's clone is.
func keep(s string) string {
	if len(s) == 0 {
		kept = s
	}
	return s
}

func BenchmarkStruct(b *testing.B) {
	run(b, "go", 20, func(n int) (sum uint64) {
		for range n {
			user := plain.Echo(plain.User{ID: 1, Name: text})
			sum += uint64(user.ID) + uint64(len(user.Name))
		}
		return sum
	})
	run(b, "rustgo", 20, func(n int) (sum uint64) {
		for range n {
			user := exports.Echo(exports.User{ID: 1, Name: text})
			sum += uint64(user.ID) + uint64(len(keep(user.Name)))
		}
		return sum
	})
}

func BenchmarkGetter(b *testing.B) {
	goCounter, counter := plain.NewCounter(1), exports.NewCounter(1)
	run(b, "go", 1, func(n int) (sum uint64) {
		for range n {
			sum += goCounter.Get()
		}
		return sum
	})
	run(b, "rustgo", 1, func(n int) uint64 { return get(counter, n) })
}

func get(counter *exports.Counter, n int) (sum uint64) {
	for range n {
		sum += counter.Get()
	}
	return sum
}

// BenchmarkSharedGetter makes b.N calls on each core, all on one object.
func BenchmarkSharedGetter(b *testing.B) {
	counter := exports.NewCounter(1)
	run(b, "oneCore", 1, func(n int) uint64 { return get(counter, n) })
	run(b, "twoCores", 2, func(n int) uint64 {
		other := make(chan uint64)
		go func() { other <- get(counter, n) }()
		return get(counter, n) + <-other
	})

	// Two objects show what it costs to share one.
	second := exports.NewCounter(1)
	run(b, "twoObjects", 2, func(n int) uint64 {
		other := make(chan uint64)
		go func() { other <- get(second, n) }()
		return get(counter, n) + <-other
	})

	// Plain Go shows what the machine itself loses when both cores work.
	goCounter := plain.NewCounter(1)
	getInGo := func(n int) (sum uint64) {
		for range n {
			sum += goCounter.Get()
		}
		return sum
	}
	run(b, "goOneCore", 1, getInGo)
	run(b, "goTwoCores", 2, func(n int) uint64 {
		other := make(chan uint64)
		go func() { other <- getInGo(n) }()
		return getInGo(n) + <-other
	})
}

func BenchmarkSetter(b *testing.B) {
	run(b, "go", 1, func(n int) uint64 {
		counter := plain.NewCounter(0)
		for range n {
			counter.Add(1)
		}
		return counter.Get()
	})
	run(b, "rustgo", 1, func(n int) uint64 {
		counter := exports.NewCounter(0)
		for range n {
			counter.Add(1)
		}
		return counter.Get()
	})
	run(b, "borrower", 1, func(n int) uint64 {
		counter := exports.NewCounter(0)
		lent := counter.Lend()
		for range n {
			lent.Add(1)
		}
		lent.Close()
		return counter.Get()
	})
	run(b, "notSend", 1, func(n int) uint64 {
		counter := exports.NewLocal(0)
		for range n {
			counter.Add(1)
		}
		return counter.Get()
	})
}

// BenchmarkParsingSetter has methods that make calls, and so need a Rust stack.
func BenchmarkParsingSetter(b *testing.B) {
	run(b, "rustgo", 1, func(n int) uint64 {
		counter := exports.NewCounter(0)
		for range n {
			counter.AddText("1")
		}
		return counter.Get()
	})
	run(b, "notSend", 1, func(n int) uint64 {
		counter := exports.NewLocal(0)
		for range n {
			counter.AddText("1")
		}
		return counter.Get()
	})
}

func BenchmarkNew(b *testing.B) {
	run(b, "go", 1, func(n int) (made uint64) {
		for range n {
			if plain.NewCounter(0) != nil {
				made++
			}
		}
		return made
	})
	run(b, "rustgo", 1, func(n int) (closed uint64) {
		for range n {
			if exports.NewCounter(0).Close() == nil {
				closed++
			}
		}
		return closed
	})
}

// BenchmarkCallback reports the time of one callback among the million of each call.
func BenchmarkCallback(b *testing.B) {
	const million = 1_000_000
	run := func(name string, repeat func(uint64, func(uint64) uint64) uint64) {
		b.Run(name, func(b *testing.B) {
			for range b.N {
				if got := repeat(million, func(value uint64) uint64 { return value + 1 }); got != million {
					b.Fatalf("counted to %d", got)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/million, "ns/op")
		})
	}
	run("go", plain.Repeat)
	run("rustgo", exports.Repeat)
}
