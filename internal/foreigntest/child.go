package foreigntest

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// InChild runs body in a new process, which has the given settings in its
// environment, and returns that process's output and exit status. A test may
// call it once.
func InChild(t *testing.T, body func(), settings ...string) (output string, status int) {
	t.Helper()
	if os.Getenv("RUSTGO_TEST_CHILD") == t.Name() {
		body()
		if t.Failed() {
			t.FailNow()
		}
		os.Exit(0)
	}
	command := Child(t, settings...)
	bytes, err := command.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(bytes), command.ProcessState.ExitCode()
}

// Child returns a command that runs this test again, with the given settings in its environment.
func Child(t *testing.T, settings ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pattern := "^" + strings.ReplaceAll(t.Name(), "/", "$/^") + "$"
	args := []string{self, "-test.run=" + pattern, "-test.timeout=2m"}
	if runtime.GOOS != "windows" { // inside Wine, a program needs no help to start
		args = append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), args...)
	}
	command := exec.Command(args[0], args[1:]...)
	command.Env = append(append(os.Environ(), "GOTRACEBACK=single", "RUSTGO_TEST_CHILD="+t.Name()), settings...)
	return command
}

// PassInChild is InChild for a body that must succeed.
func PassInChild(t *testing.T, body func(), settings ...string) {
	t.Helper()
	if output, status := InChild(t, body, settings...); status != 0 {
		t.Fatalf("exit status %d:\n%s", status, output)
	}
}
