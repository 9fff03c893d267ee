// Package blake3 measures examples/blake3 beside its peers.
package blake3

import (
	"testing"

	"github.com/rustgo/rustgo/bench/examples/corpus"
	"github.com/rustgo/rustgo/bench/examples/native"
	"github.com/rustgo/rustgo/examples/blake3"
	zeebo "github.com/zeebo/blake3"
	luke "lukechampine.com/blake3"
)

func BenchmarkSum256(b *testing.B) {
	text := corpus.Megabyte(b)
	for _, size := range []struct {
		name  string
		bytes int
	}{{"64B", 64}, {"64KiB", 64 << 10}, {"1MB", 1e6}} {
		data := text[:size.bytes]
		want := zeebo.Sum256(data)
		run := func(name string, sum func([]byte) [32]byte) {
			b.Run(size.name+"/"+name, func(b *testing.B) {
				if sum(data) != want {
					b.Fatal("wrong hash")
				}
				for b.Loop() {
					sum(data)
				}
			})
		}
		run("zeebo", zeebo.Sum256)
		run("lukechampine", luke.Sum256)
		run("rustgo", blake3.Sum256)
		b.Run(size.name+"/native", func(b *testing.B) { native.Run(b, int(want[0]), data, "blake3") })
	}
}
