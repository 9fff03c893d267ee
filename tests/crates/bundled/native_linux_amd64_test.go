//go:build thorough && !race

package bundled

import (
	"os"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

func TestRecordedOutputIsCargos(t *testing.T) {
	cargo := suite.Command(t, "cargo", "run", "--quiet", "--locked", "--example", "native")
	cargo.Dir, cargo.Stderr = "rust", os.Stderr
	if output, err := cargo.Output(); err != nil || string(output) != native {
		t.Errorf("error %v; testdata/native.txt should be:\n%s", err, output)
	}
}
