package std

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestProcessorsFollowGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if fromStd, fromCrate := Processors(); fromStd != 1 {
		t.Errorf("std sees %d processors, and num_cpus %d", fromStd, fromCrate)
	}
	// On Linux, both also obey a cgroup's quota.
	runtime.GOMAXPROCS(3)
	if fromStd, fromCrate := Processors(); fromStd < 1 || fromStd > 3 || fromCrate < 1 || runtime.GOOS != "linux" && fromStd != 3 {
		t.Errorf("std sees %d processors, and num_cpus %d", fromStd, fromCrate)
	}
}

// collect runs the collector, which moves stacks, until the test ends.
func collect(t *testing.T) {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for t.Context().Err() == nil {
			runtime.GC()
			time.Sleep(time.Millisecond)
		}
	}()
	t.Cleanup(func() { <-stopped })
}

func TestThreadsWriteToTheCallersStack(t *testing.T) {
	collect(t)
	var numbers [32]uint64
	for range 500 {
		AddInParallel(numbers[:], 2)
	}
	for i, number := range numbers {
		if number != 1000 {
			t.Fatalf("number %d is %d", i, number)
		}
	}
}

func TestWaitingForAPausedCallOnOneProcessor(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		input, answer, _ := os.Pipe()
		prompt, output, _ := os.Pipe()
		defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
		os.Stdin, os.Stdout = input, output
		for range 20 {
			first, second := make(chan uint64), make(chan uint64)
			go func() { first <- PromptWithLock() }()
			prompt.Read(make([]byte, 1))
			go func() {
				var count [1]uint64
				TakeLock(&count)
				second <- count[0]
			}()
			time.Sleep(2 * time.Millisecond)
			runtime.GC()
			answer.WriteString("\n")
			if a, b := <-first, <-second; b != a+1 {
				t.Fatalf("the lock was taken as number %d, and then %d", a, b)
			}
		}
	}, "GOMAXPROCS=1")
}
