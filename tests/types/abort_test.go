package types

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// dies runs body in a new process, checks that it fails with all the wanted texts
// in its output, and returns its exit status.
func dies(t *testing.T, body func(), wanted ...string) (status int) {
	t.Helper()
	const variable = "TYPES_TEST_CHILD"
	if os.Getenv(variable) != "" {
		body()
		os.Exit(0)
	}
	command := []string{os.Args[0], "-test.run=^" + t.Name() + "$"}
	if runtime.GOOS != "windows" {
		command = append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), command...)
	}
	child := exec.Command(command[0], command[1:]...)
	child.Env = append(os.Environ(), variable+"=1", "GOTRACEBACK=single")
	output, err := child.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		t.Fatalf("the child ended with %v:\n%s", err, output)
	}
	for _, text := range wanted {
		if !strings.Contains(string(output), text) {
			t.Errorf("the child ended with %v, and without %q:\n%s", err, text, output)
		}
	}
	return child.ProcessState.ExitCode()
}

func TestAPanicThatCannotUnwindIsPrinted(t *testing.T) {
	dies(t, ExplodeTwice, ": first\n", ": in the destructor\n")
}

// stackMiB is the crate's `stack` setting.
var stackMiB = 8

func TestRustGetsItsWholeStack(t *testing.T) {
	most := stackMiB<<20 - 128<<10
	equal(t, UseStack(most) >= most, true)
	equal(t, UseStackOnThread(most) >= most, true)
	SumOver(1, func(uint64) uint64 { equal(t, UseStack(most) >= most, true); return 0 })
}

func overflows(t *testing.T, body func()) {
	t.Helper()
	size := strconv.Itoa(stackMiB) + " MiB of stack"
	equal(t, dies(t, func() { recovered(body) }, "fatal error: rustgo: stack overflow in ", size, "raise the `stack` setting of package types"), 2)
}

func TestOverflowInACall(t *testing.T) {
	overflows(t, func() { UseStack(stackMiB<<20 + 2<<20) })
}

func TestOverflowInACallFromACallback(t *testing.T) {
	overflows(t, func() { SumOver(1, func(uint64) uint64 { return uint64(UseStack(math.MaxInt)) }) })
}

func TestOverflowInARustThread(t *testing.T) {
	overflows(t, func() { UseStackOnThread(math.MaxInt) })
}

func TestGoStillGetsItsOwnFaults(t *testing.T) {
	var none *int
	fault := func(uint64) uint64 { return uint64(*none) }
	for _, f := range []func(){func() { sink = fault(uint64(UseStack(1))) }, func() { SumOver(1, fault) }} {
		if _, ok := recovered(f).(runtime.Error); !ok {
			t.Error("a nil pointer gave no run-time error")
		}
	}
}
