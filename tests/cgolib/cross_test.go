//go:build thorough && cgo && linux && amd64 && !race

package cgolib

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

// Runs this package's other tests where only the cgo backend serves.
func TestEmulatedOtherArchitectures(t *testing.T) {
	releases := strings.Fields(os.Getenv("RUSTGO_GO_RELEASES"))
	if len(releases) == 0 {
		t.Skip(`RUSTGO_GO_RELEASES is not set: "make test-platforms" sets it`)
	}
	// Its signal handlers do the least for C.
	oldest := releases[0]
	for _, target := range []struct{ arch, qemu, triple string }{
		// amd64 runs these programs itself, and qemu 7 mixes up their threads.
		{"386", "", "i686-linux-gnu"},
		{"arm", "qemu-arm", "arm-linux-gnueabihf"},
		{"ppc64le", "qemu-ppc64le", "powerpc64le-linux-gnu"},
		{"riscv64", "qemu-riscv64", "riscv64-linux-gnu"},
		{"s390x", "qemu-s390x", "s390x-linux-gnu"},
	} {
		t.Run(target.arch, func(t *testing.T) {
			t.Parallel()
			suite.Need(t, "qemu", oldest, target.arch+"-cc")
			command := exec.Command("go", "test", "-count=1", "-vet=off", "-timeout=5m", "-exec="+target.qemu)
			command.Env = append(os.Environ(),
				"GOTOOLCHAIN="+oldest, "GOARCH="+target.arch, "CC="+target.triple+"-gcc", "CGO_ENABLED=1",
				// Without optimization there are no tail calls, and C relies on its frame pointer.
				"CGO_CFLAGS=-O0 -funwind-tables",
				"CGO_LDFLAGS=-static", "RUSTGO_TEST_EXEC="+target.qemu)
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
