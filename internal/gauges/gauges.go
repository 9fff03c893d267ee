// Package gauges reads the metrics of Go's runtime. It is apart from package object, which every
// importer links, because runtime/metrics takes time at start-up.
package gauges

import "runtime/metrics"

// Read returns the value of each named integer, and the total count of each histogram. One that this
// release of Go lacks is 0.
func Read(names ...string) []uint64 {
	samples, values := make([]metrics.Sample, len(names)), make([]uint64, len(names))
	for i, name := range names {
		samples[i].Name = name
	}
	metrics.Read(samples)
	for i, sample := range samples {
		switch sample.Value.Kind() {
		case metrics.KindUint64:
			values[i] = sample.Value.Uint64()
		case metrics.KindFloat64Histogram:
			for _, count := range sample.Value.Float64Histogram().Counts {
				values[i] += count
			}
		}
	}
	return values
}
