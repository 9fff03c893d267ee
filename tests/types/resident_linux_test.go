//go:build !race

package types

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// fullSize is set by `make soak`. The limits are then those of the whole process.
var fullSize = os.Getenv("RUSTGO_FULL_SIZE") != ""

func sized[T any](quick, full T) T {
	if fullSize {
		return full
	}
	return quick
}

// processMemory returns the bytes of address space, and the resident ones.
func processMemory(t *testing.T) (mapped, resident int) {
	text, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(text), &mapped, &resident)
	}
	if err != nil {
		t.Fatal(err)
	}
	return mapped * os.Getpagesize(), resident * os.Getpagesize()
}

// alone runs the test's body in a process of its own. These tests are also copied out of the
// module, where they could not import package foreigntest.
func alone(t *testing.T, body func()) {
	const variable = "TYPES_TEST_CHILD"
	if os.Getenv(variable) != "" {
		body()
		return
	}
	command := append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	child := exec.Command(command[0], command[1:]...)
	child.Env = append(os.Environ(), variable+"=1", "GOGC=100")
	output, err := child.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}

// measured is alone, with a func that returns the resident megabytes.
func measured(t *testing.T, body func(megabytes func() int)) {
	alone(t, func() {
		// An emulator's own memory counts too.
		_, idle := processMemory(t)
		body(func() int {
			_, resident := processMemory(t)
			return (resident - sized(idle, 0)) / 1e6
		})
	})
}

func TestResidentWhileObjectsComeAndGo(t *testing.T) {
	measured(t, func(megabytes func() int) {
		var over atomic.Bool
		var made atomic.Int64
		var most [2]int
		loop := func() {
			for !over.Load() {
				NewBallast(16).Close()
				made.Add(1)
			}
		}
		together(append(slices.Repeat([]func(){loop}, 64), func() {
			defer over.Store(true)
			for half := range most {
				for end := time.Now().Add(sized(time.Second, 20*time.Second)); time.Now().Before(end); {
					time.Sleep(10 * time.Millisecond)
					most[half] = max(most[half], megabytes())
				}
			}
		})...)
		fmt.Printf("%d objects: at most %d MB in the first half, and %d MB in the second\n", made.Load(), most[0], most[1])
		if max(most[0], most[1]) > 100 || fullSize && most[1] > most[0]+20 {
			t.Error("want at most 100 MB, flat")
		}
	})
}

func TestResidentWithObjectsNeverClosed(t *testing.T) {
	measured(t, func(megabytes func() int) {
		most := 0
		for range sized(600, 3000) {
			NewBallast(1 << 20)
			most = max(most, megabytes())
		}
		if fmt.Printf("at most %d MB\n", most); most > 300 {
			t.Error("want at most 300 MB")
		}
	})
}

func TestResidentAfterABurst(t *testing.T) {
	// The cgo backend's heap is the C library's, and its stacks are its threads'.
	if usesCgo {
		return
	}
	measured(t, func(megabytes func() int) {
		calls, peak := sized(1000, 5000), 0
		var inside, measured sync.WaitGroup
		inside.Add(calls)
		measured.Add(1)
		hold := func() { HoldBallast(func() { inside.Done(); measured.Wait() }) }
		together(append(slices.Repeat([]func(){hold}, calls), func() {
			inside.Wait()
			peak = megabytes()
			measured.Done()
		})...)

		// Each stack keeps two or three pages.
		limit := sized(peak/4+3*calls*os.Getpagesize()/1e6, 100)
		// qemu-user keeps a record of each page that was ever mapped, and that is in this process too.
		if strings.HasPrefix(os.Getenv("RUSTGO_TEST_EXEC"), "qemu-") {
			limit += calls * 64 << 10 / 1e6
		}
		for range sized(60, 15) {
			if time.Sleep(time.Second); !fullSize && megabytes() <= limit {
				break
			}
		}
		if fmt.Printf("%d MB at the peak, and %d MB afterwards\n", peak, megabytes()); megabytes() > limit {
			t.Errorf("want at most %d MB", limit)
		}
	})
}
