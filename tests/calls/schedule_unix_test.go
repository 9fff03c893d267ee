//go:build unix

package calls

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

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

// Opening a FIFO is one service, which lasts until the other end is opened.
func TestACallBlocksIfTheSignalWasLostDuringAService(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		path := filepath.Join(os.TempDir(), fmt.Sprint("rustgo-fifo-", os.Getpid()))
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(path)
		g, passed := newGate(), make(chan bool)
		go func() { passed <- LongAfterOpening(path, g.address()) }()
		for dump := make([]byte, 1<<16); !strings.Contains(string(dump[:runtime.Stack(dump, true)]), "services/file"); {
			time.Sleep(time.Millisecond)
		}
		signal.Ignore(syscall.SIGURG)
		for preempt.Ready() {
			runtime.GC()
		}
		if err := os.WriteFile(path, nil, 0); err != nil {
			t.Fatal(err)
		}
		if g.holdUp(func() {}); !<-passed {
			t.Error("the call held up the collector")
		}
	})
}
