package sqlite

import (
	"flag"
	"testing"
)

var rows = flag.Int("rows", 200_000, "the size of the table")

func BenchmarkWork(b *testing.B) {
	// Every engine must come to the same checksum for a workload, or it has not done the same work.
	checksums := map[string]int64{}
	for _, store := range []string{"memory", "wal"} {
		for _, w := range workloads {
			for _, engine := range w.engines {
				b.Run(store+"/"+w.name+"/"+engine, func(b *testing.B) {
					j := w.prepare(b, place{engine, store}, *rows)
					for b.Loop() {
						got := j.run()
						if want, known := checksums[w.name]; got == 0 || known && got != want {
							b.Fatalf("the checksum is %d, and the first was %d", got, want)
						}
						if checksums[w.name] = got; j.undo != nil {
							b.StopTimer()
							j.undo()
							b.StartTimer()
						}
					}
				})
			}
		}
	}
}
