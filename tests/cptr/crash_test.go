//go:build cgo

package cptr

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/cptr/clib"
)

func TestMain(m *testing.M) {
	if words := strings.Fields(os.Getenv("CPTR_CRASH")); len(words) == 2 {
		crashInC(words[0], way(words[1]))
	}
	os.Exit(m.Run())
}

//go:noinline
func crashInC(how string, w way) {
	size, out := int64(1<<30), int64(0)
	w.call(clib.Store1, ptr(&out), nil)
	if how == "overflow" {
		w.call(clib.UseStack, ptr(&size), ptr(&out))
	}
	w.call(clib.Crash, nil, nil)
}

// rerun runs this test binary again.
func rerun(env string, args ...string) (output string, status int) {
	command := append([]string{os.Args[0]}, args...)
	if runtime.GOOS != "windows" {
		command = append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), command...)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env)
	text, _ := cmd.CombinedOutput()
	return string(text), cmd.ProcessState.ExitCode()
}

func TestCrashesAreReported(t *testing.T) {
	for how, want := range map[string]string{"overflow": "rustgo: stack overflow in foreign code", "fault": "address 0x0 in foreign code"} {
		for _, w := range onLargeStack {
			output, status := rerun("CPTR_CRASH=" + how + " " + string(w))
			if status != 2 || !strings.Contains(output, want) || !strings.Contains(output, "crashInC") {
				t.Errorf("%s through %s: exit status %d, and output\n%.2000s", how, w, status, output)
			}
		}
	}
}

func TestWithoutTheRuntimesLayout(t *testing.T) {
	if output, status := rerun("RUSTGO_DEBUG=fail=all", "-test.skip="+t.Name()); status != 0 {
		t.Errorf("exit status %d, and output\n%.4000s", status, output)
	}
}
