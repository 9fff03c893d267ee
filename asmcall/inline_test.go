//go:build linux && amd64 && !race

package asmcall

import (
	"os/exec"
	"strings"
	"testing"
)

// These are at the limit of the compiler's budget, and a call of their own would double their price.
func TestCallsInline(t *testing.T) {
	output, err := exec.Command("go", "build", "-gcflags=-m", ".", "../directcgo").CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, name := range []string{"Call", "CallFuncP1", "CallFuncP2", "CallFuncP3", "CallFuncG0P1", "CallFuncG0P2", "CallFuncG0P3"} {
		if !strings.Contains(string(output), ": can inline "+name+"\n") {
			t.Errorf("%s does not inline", name)
		}
	}
}
