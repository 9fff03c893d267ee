package types

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestAPanicThatCannotUnwindIsPrinted(t *testing.T) {
	const variable = "TYPES_TEST_CHILD"
	if os.Getenv(variable) != "" {
		ExplodeTwice()
	}
	command := []string{os.Args[0], "-test.run=^" + t.Name() + "$"}
	if runtime.GOOS != "windows" {
		command = append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), command...)
	}
	child := exec.Command(command[0], command[1:]...)
	child.Env = append(os.Environ(), variable+"=1")
	output, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(output), ": in the destructor\n") {
		t.Errorf("the child ended with %v:\n%s", err, output)
	}
}
