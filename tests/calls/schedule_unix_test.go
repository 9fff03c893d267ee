//go:build unix

package calls

import (
	"os/signal"
	"runtime"
	"syscall"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/preempt"
)

func TestLongCallsBlockOnceTheSignalIsIgnored(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		holdsUpNothing(t)
		signal.Ignore(syscall.SIGURG)
		for preempt.Ready() {
			runtime.GC()
		}
		holdsUpNothing(t)
	})
}
