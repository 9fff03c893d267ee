// Package beside runs a crate's workloads in its image, and in its example named native-bench.
package beside

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Measure times some rounds of a workload in the image, and gives a checksum of its result.
type Measure func(name string, rounds int) (time.Duration, uint64)

// program builds the native program, and returns its path.
var program = sync.OnceValues(func() (string, error) {
	cargo := exec.Command("cargo", "build", "--quiet", "--locked", "--release", "--example=native-bench", "--message-format=json")
	cargo.Dir, cargo.Stderr = "rust", os.Stderr
	output, err := cargo.Output()
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(output)) {
		var message struct{ Executable string }
		if json.Unmarshal([]byte(line), &message) == nil && message.Executable != "" {
			return message.Executable, nil
		}
	}
	return "", fmt.Errorf("cargo built no program:\n%s", output)
})

func measureNatively(tb testing.TB, name string, rounds int) (elapsed time.Duration, checksum uint64) {
	path, err := program()
	if err != nil {
		tb.Fatal(err)
	}
	output, err := exec.Command(path, name, strconv.Itoa(rounds)).Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &elapsed, &checksum)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return elapsed, checksum
}

// Check requires the same checksums of both sides.
func Check(t *testing.T, workloads []string, measure Measure) {
	for _, name := range workloads {
		_, want := measureNatively(t, name, 0)
		if _, got := measure(name, 0); got != want {
			t.Errorf("%s: checksum %d, and natively %d", name, got, want)
		}
	}
}

// Benchmark reports the time of a round, which both sides measure in Rust.
func Benchmark(b *testing.B, workloads []string, measure Measure) {
	if _, err := program(); err != nil {
		b.Fatal(err)
	}
	for _, name := range workloads {
		b.Run(name+"/native", func(b *testing.B) {
			elapsed, _ := measureNatively(b, name, b.N)
			b.ReportMetric(float64(elapsed)/float64(b.N), "ns/op")
		})
		b.Run(name+"/rustgo", func(b *testing.B) {
			elapsed, _ := measure(name, b.N)
			b.ReportMetric(float64(elapsed)/float64(b.N), "ns/op")
		})
	}
}
