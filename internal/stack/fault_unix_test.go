//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package stack_test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
)

func TestSentSignalsReachGo(t *testing.T) {
	faultPool().Acquire()
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGFPE)
	defer signal.Stop(received)
	if err := syscall.Kill(os.Getpid(), syscall.SIGFPE); err != nil {
		t.Fatal(err)
	}
	if got := <-received; got != syscall.SIGFPE {
		t.Errorf("got %v", got)
	}
}
