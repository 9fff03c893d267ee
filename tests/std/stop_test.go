package std

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestDeepRecursion(t *testing.T) {
	if depth := Nesting(bytes.Repeat([]byte("["), 20_000)); depth != 20_000 {
		t.Errorf("depth %d", depth)
	}
}

func TestStopsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		name   string
		stop   func()
		status int
		want   []string
	}{
		{"abort", Abort, 2, []string{"Rust called abort"}},
		{"abort_after_try_reserve", func() { TryReserve(1 << 60); Abort() }, 2, []string{"Rust called abort"}},
		{"out_of_memory", func() { Hold(1, 1<<60) }, 2, []string{"out of memory", "1152921504606846976 bytes"}},
		{"panic_in_cleanup", PanicTwice, 2, []string{"non-unwinding panic", "Rust called abort"}},
		{"abort_after_a_panic", func() { StopAfterPanic(true) }, 2, []string{": the cause\n", "Rust called abort"}},
		{"exit_after_a_panic", func() { StopAfterPanic(false) }, 3, []string{": the cause\n"}},
		{"recursion", func() { Recurse(false) }, 2, []string{"stack overflow", "stack", "Cargo.toml"}},
		{"recursion_in_thread", func() { Recurse(true) }, 2, []string{"stack overflow", "Cargo.toml"}},
		{"exit", func() { Exit(42) }, 42, []string{"leaving"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			output, status := foreigntest.InChild(t, func() {
				defer func() { _ = recover() }()
				c.stop()
			})
			for _, want := range c.want {
				if status != c.status || !strings.Contains(output, want) {
					t.Fatalf("want status %d and %q; got %d and:\n%s", c.status, want, status, output)
				}
			}
		})
	}
}

func init() {
	if os.Getenv("PANIC_ON_EXIT") != "" {
		os.Args = append(os.Args, "-test.paniconexit0")
	}
}

// go test makes os.Exit(0) panic. Recovering would abandon Rust's frames.
func TestAnExitThatPanicsStopsTheProgram(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		defer func() { _ = recover() }()
		Exit(0)
	}, "PANIC_ON_EXIT=1")
	if status != 2 || !strings.Contains(output, "Exit cannot go on: unexpected call to os.Exit(0)") {
		t.Errorf("got status %d and:\n%s", status, output)
	}
}
