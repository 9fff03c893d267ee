//go:build !race

package std

import (
	"os"
	"os/exec"
	"testing"
)

// The OS layer picks its routines by the processor, and this one has nothing beyond SSE3.
func TestEmulatedOldestProcessor(t *testing.T) {
	if _, err := exec.LookPath("qemu-x86_64"); err != nil {
		t.Skip("needs qemu-x86_64")
	}
	output, err := exec.Command("qemu-x86_64", "-cpu", "qemu64", os.Args[0], "-test.run=^TestChecks$/^memory|^TestMaths").CombinedOutput()
	if err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
}
