//go:build unix

package network

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestRunningOutOfDescriptorsLeaksNone(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 100, Max: 100}); err != nil {
			t.Fatal(err)
		}
		const tooMany = 24 // Linux's EMFILE
		before, number := Exhaust()
		for end, again := time.Now().Add(must(time.ParseDuration(os.Getenv("SOAK")))), true; again; again = time.Now().Before(end) {
			for _, name := range []string{"streams::refused", "streams::reset", "streams::close_during_a_read", "failures::a_cancel_at_every_await"} {
				Check(name, "")
			}
			WaitWithNoDescriptorLeft()
			if after, _ := Exhaust(); number != tooMany || before == 0 || after != before {
				t.Fatalf("error %d came after %d sockets, and then after %d", number, before, after)
			}
		}
	}, "SOAK="+min(*soak, time.Minute).String()) // a child has two minutes
}
