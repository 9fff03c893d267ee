//go:build linux

package native

import (
	"testing"

	"github.com/rustgo/rustgo/bench/native/beside"
)

func TestBothSidesDoTheSameWork(t *testing.T) { beside.Check(t, Workloads(), Measure) }

func BenchmarkWork(b *testing.B) { beside.Benchmark(b, Workloads(), Measure) }
