//go:build unix

package calls

import (
	"strings"
	"syscall"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestProfilesCanShowRustLines(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		for name, burn := range burners {
			found, all := samples(t, burn, func(line profile.Line) bool {
				return strings.Contains(line.Function.Filename, "burn") && strings.HasSuffix(line.Function.Filename, "src/time.rs") && line.Line > 1
			})
			if found*100 < all*90 {
				t.Errorf("%s: %d of %d samples have the Rust line", name, found, all)
			}
		}
	}, "RUSTGO_PROFILE=rust")
}

func TestQuitSignalDumpsTheCallerOfARunningCall(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		g := newGate()
		go goCaller(func(gate uint64) uint64 { HoldBlocking(gate); return 0 }, g.address())
		g.await()
		_ = syscall.Kill(syscall.Getpid(), syscall.SIGQUIT)
		goCaller(BurnSwitched, 1<<40)
	})
	if status != 2 || !strings.Contains(output, "SIGQUIT") || !strings.Contains(output, "calls.HoldBlocking") {
		t.Errorf("got status %d and\n%s", status, output)
	}
}
