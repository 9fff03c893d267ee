// Package leaks fails a test that leaves more of something than it found.
package leaks

import (
	"os"
	"runtime"
	"testing"
	"time"
)

// Watch fails the test unless, within a minute of its end, count is at most slack above what it is now.
// Call it before anything that registers a clean-up.
func Watch(t *testing.T, what string, slack int, count func() int) {
	before := count()
	t.Cleanup(func() {
		for start := time.Now(); count() > before+slack && !t.Failed(); time.Sleep(time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Errorf("there were %d %s, and %d are left", before, what, count())
			}
		}
	})
}

// Descriptors counts those of the process on Linux. Elsewhere it gives 0.
func Descriptors() int {
	if runtime.GOOS != "linux" {
		return 0
	}
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries)
}
