//go:build linux && amd64 && !race

package types

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPlainWrappersInline(t *testing.T) {
	output, err := exec.Command("go", "build", "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, name := range []string{
		"Add", "Scale", "CountChars", "Invert", "ReverseInto", "Lengths", "DivRem", "Find", "Halves",
		"Increment", "NewPoint", "Point.Length", "(*Counter).Get", "(*Counter).Merge",
		"rustgoCallDivRem", "rustgoCallHalves", "rustgoCallLengths", "rustgoCallScale",
	} {
		if !strings.Contains(string(output), ": can inline "+name+"\n") {
			t.Errorf("%s does not inline", name)
		}
	}
}
