//go:build amd64 || arm64

package host

import (
	"testing"

	"github.com/rustgo/rustgo/internal/goruntime"
)

func TestClockUsesVDSOIfThereIsOne(t *testing.T) {
	Table()
	present := false
	for auxv := goruntime.Auxv(); len(auxv) >= 2; auxv = auxv[2:] {
		present = present || auxv[0] == tagVDSO
	}
	if (vdsoClock != 0) != present {
		t.Errorf("vDSO present: %v; its clock: %#x", present, vdsoClock)
	}
}
