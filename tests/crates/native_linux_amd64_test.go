//go:build thorough && !race

package crates

import (
	"os"
	"os/exec"
	"testing"
)

func TestRecordedOutputIsCargos(t *testing.T) {
	cargo := exec.Command("cargo", "run", "--quiet", "--locked", "--example", "native")
	cargo.Dir, cargo.Stderr = "rust", os.Stderr
	if output, err := cargo.Output(); err != nil || string(output) != native {
		t.Errorf("error %v; testdata/native.txt should be:\n%s", err, output)
	}
}
