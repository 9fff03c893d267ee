//go:build cgo && linux && amd64

package calls

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	filippo "filippo.io/edwards25519"

	"github.com/rustgo/rustgo/bench/calls/exports"
	"github.com/rustgo/rustgo/bench/calls/peers"
)

// loadPeers builds the crate as a shared library.
var loadPeers = sync.OnceValue(func() error {
	const target = "exports/rust/target/peers"
	build := exec.Command("cargo", "rustc", "--quiet", "--release", "--lib", "--crate-type=cdylib",
		"--manifest-path=exports/rust/Cargo.toml", "--target-dir="+target)
	if err := build.Run(); err != nil {
		return err
	}
	return peers.Load(filepath.Join(target, "release/libbench_calls.so"))
})

func needPeers(b *testing.B) {
	if err := loadPeers(); err != nil {
		b.Fatal("cannot build or load the shared library: ", err)
	}
}

//go:noinline
func goAdd(a, b uint64) uint64 { return a + b }

var goAddValue = goAdd

//go:noinline
func goAddPair(pair *[2]uint64) uint64 { return pair[0] + pair[1] }

//go:noinline
func goAddWithCallee(a, b uint64) uint64 { return goAddPair(&[2]uint64{a, b}) ^ 1 }

//go:noinline
func goDigest(input []byte) uint64 { return uint64(input[0] ^ input[len(input)-1]) }

// Each loop is written out, as a func value or b.Loop would cost as much as the call.
// All add the numbers below n.
var sums = []struct {
	name string
	sum  func(n uint64) uint64
}{
	{"go", func(n uint64) (sum uint64) {
		for i := range n {
			sum = goAdd(sum, i)
		}
		return sum
	}},
	{"direct", func(n uint64) (sum uint64) {
		for i := range n {
			sum = exports.Add(sum, i)
		}
		return sum
	}},
	{"goCallee", func(n uint64) (sum uint64) {
		for i := range n {
			sum += goAddWithCallee(0, i) ^ 1
		}
		return sum
	}},
	{"directCallee", func(n uint64) (sum uint64) {
		for i := range n {
			sum += exports.AddWithCallee(0, i) ^ 1
		}
		return sum
	}},
	{"canPanic", func(n uint64) (sum uint64) {
		for i := range n {
			sum = exports.AddChecked(sum, i)
		}
		return sum
	}},
	{"mayLoop", func(n uint64) (sum uint64) {
		for i := range n {
			sum = exports.AddOrAsk(sum, i)
		}
		return sum
	}},
	{"mayLoopCopied", func(n uint64) (sum uint64) {
		for i := range n {
			sum = exports.AddOrCount(sum, i)
		}
		return sum
	}},
	{"blocking", func(n uint64) (sum uint64) {
		for i := range n {
			sum = exports.AddBlocking(sum, i)
		}
		return sum
	}},
	{"goFuncValue", func(n uint64) (sum uint64) {
		for i := range n {
			sum = goAddValue(sum, i)
		}
		return sum
	}},
	{"cgo", peers.SumCgo},
	{"purego", peers.SumPurego},
}

func wantSum(b *testing.B, sum func(uint64) uint64, n uint64) {
	if got := sum(n); got != n*(n-1)/2 {
		b.Errorf("the sum below %d is not %d", n, got)
	}
}

func BenchmarkAdd(b *testing.B) {
	needPeers(b)
	for _, s := range sums {
		b.Run(s.name, func(b *testing.B) { wantSum(b, s.sum, uint64(b.N)) })
	}
}

// BenchmarkAddOnTwoCores makes b.N calls on each core.
func BenchmarkAddOnTwoCores(b *testing.B) {
	for _, s := range sums[:6] {
		b.Run(s.name, func(b *testing.B) {
			other := make(chan bool)
			go func() { wantSum(b, s.sum, uint64(b.N)); close(other) }()
			wantSum(b, s.sum, uint64(b.N))
			<-other
		})
	}
}

func BenchmarkSixteenBytes(b *testing.B) {
	large := make([]byte, 100<<20)
	exports.Digest(large)
	b.Run("go", func(b *testing.B) {
		for range b.N {
			goDigest(large[:16])
		}
	})
	b.Run("rustgo", func(b *testing.B) {
		for range b.N {
			exports.Digest(large[:16])
		}
	})
}

func BenchmarkStackBuffer(b *testing.B) {
	b.Run("rustgo", func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			var buffer [32]byte
			exports.Fill(&buffer, 1)
			exports.Digest(buffer[:16])
		}
	})
}

// BenchmarkCallback makes a thousand callbacks in each call.
func BenchmarkCallback(b *testing.B) {
	needPeers(b)
	const each = 1000
	for name, call := range map[string]func() uint64{
		"cgo":    func() uint64 { return peers.CallBack(each) },
		"rustgo": func() uint64 { return exports.CallBack(each, func(value uint64) uint64 { return value + 1 }) },
	} {
		b.Run(name, func(b *testing.B) {
			for done := 0; done < b.N; done += each {
				if got := call(); got != each {
					b.Fatalf("counted to %d", got)
				}
			}
		})
	}
}

func BenchmarkScalarBaseMult(b *testing.B) {
	needPeers(b)
	in := [32]byte{0x39, 0x12, 0x9b, 0x3f, 16: 0x7f, 31: 0x07}
	var out [32]byte
	b.Run("filippo", func(b *testing.B) {
		for range b.N {
			scalar, _ := filippo.NewScalar().SetCanonicalBytes(in[:])
			copy(out[:], new(filippo.Point).ScalarBaseMult(scalar).Bytes())
		}
	})
	b.Run("rustgo", func(b *testing.B) {
		for range b.N {
			exports.ScalarBaseMult(&out, &in)
		}
	})
	b.Run("cgo", func(b *testing.B) {
		for range b.N {
			peers.ScalarBaseMult(&out, &in)
		}
	})
}

// BenchmarkCollector times runtime.GC while 200 ms calls run on every core.
func BenchmarkCollector(b *testing.B) {
	needPeers(b)
	for name, spin := range map[string]func(){"cgo": peers.Spin, "rustgo": exports.Spin} {
		b.Run(name, func(b *testing.B) {
			var stop atomic.Bool
			var group sync.WaitGroup
			for range runtime.GOMAXPROCS(0) {
				group.Add(1)
				go func() {
					defer group.Done()
					for !stop.Load() {
						spin()
					}
				}()
			}
			time.Sleep(20 * time.Millisecond)
			b.ResetTimer()
			for range b.N {
				runtime.GC()
			}
			b.StopTimer()
			stop.Store(true)
			group.Wait()
		})
	}
}
