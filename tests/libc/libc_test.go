package libc

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestAllOfISOCLinks(t *testing.T) {
	if count := IsoFunctions(); count != 496 {
		t.Errorf("%d functions", count)
	}
}

// Windows starts each thread with 53 bits.
func TestLongDoubleHasAllItsBitsOnEveryThread(t *testing.T) {
	results := make(chan bool)
	for i := range 40 {
		go func() {
			runtime.LockOSThread() // the thread ends with the goroutine
			results <- []func(uint64) bool{HoldsSuccessor, HoldsSuccessorBlocking}[i%2](1 << 62)
		}()
		if !<-results {
			t.Fatal("the sum was rounded")
		}
	}
}

// tiny is no constant, so that sums with it are made at run time.
var tiny = 1e-30

func TestARoundingModeStaysWithItsCall(t *testing.T) {
	var sum float64
	if kept := RoundUpwardsAround(func() { sum = 1 + tiny }); !kept || sum != 1 {
		t.Errorf("kept: %v; in Go, 1 + 1e-30 was %v", kept, sum)
	}
}

func TestAVariableOutlivesItsThread(t *testing.T) {
	t.Setenv("KEPT", "a value that C keeps")
	if got := VariableOfEndedThread("KEPT"); got != "a value that C keeps" {
		t.Errorf("got %q", got)
	}
}

func TestNamesFromOtherReleasesOfGlibc(t *testing.T) {
	if line := NewerNames(); line != 0 {
		t.Errorf("rust/c/image/newer.c:%d fails", line)
	}
}

// It changes TZ.
func TestHabitsOfGlibc(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		if line := HabitsOfGlibc(); line != 0 {
			t.Errorf("rust/c/image/habits.c:%d fails", line)
		}
	})
}

func TestTheCratesOwnDefinitionsWin(t *testing.T) {
	if !OwnDefinitions() {
		t.Error("a library's definition was used")
	}
}

func TestAPanicPassesThroughC(t *testing.T) {
	if !PanicThroughC() {
		t.Error("the panic was lost, or C's cleanup did not run")
	}
}

func TestNoticesIncludeMusl(t *testing.T) {
	text, err := os.ReadFile("rustgo_licenses.txt")
	if err != nil || !strings.Contains(string(text), "\nmusl 1.") || !strings.Contains(string(text), "Rich Felker") {
		t.Errorf("no licence of musl (%v)", err)
	}
}

func TestExitRunsHandlersAndFlushes(t *testing.T) {
	file, err := os.CreateTemp("", "exit")
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	defer os.Remove(file.Name())
	output, status := foreigntest.InChild(t, func() {
		os.Remove(file.Name())
		StopFromC("exit", filepath.ToSlash(os.Getenv("LOG")))
	}, "LOG="+file.Name())
	written, _ := os.ReadFile(file.Name())
	if status != 7 || !strings.HasSuffix(output, "no end of line") || string(written) != "second,added,first" {
		t.Errorf("status %d, output %q, file %q", status, output, written)
	}
}

func TestStopsNameTheirCause(t *testing.T) {
	for how, want := range map[string]string{
		"assert":       `strcmp(how, "assert")`,
		"overflow":     "past the end of a buffer",
		"frame":        "stack overflow",
		"alloca":       "stack overflow",
		"pthread_exit": "pthread_exit, in a thread that it did not start",
		"longjmp":      "a jmp_buf from another stack",
	} {
		t.Run(how, func(t *testing.T) {
			output, status := foreigntest.InChild(t, func() { StopFromC(how, "") })
			// Nothing flushed the first line, so it went out when it ended.
			if status != 2 || !strings.Contains(output, how+" begins\n") || !strings.Contains(output, want) {
				t.Errorf("want %q; got status %d and:\n%s", want, status, output)
			}
		})
	}
}
