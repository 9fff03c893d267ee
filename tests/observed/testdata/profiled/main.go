package main

import (
	"os"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/tests/calls"
)

func used() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano())
}

// main spends some thirty samples in each of two Rust functions.
func main() {
	file, err := os.Create(os.Args[1])
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		panic(err)
	}
	defer pprof.StopCPUProfile()
	to, from := make([]byte, 1<<20), make([]byte, 1<<20)
	for _, work := range []func(){func() { calls.BurnDirect(1e6) }, func() { calls.CopyDirect(to, from) }} {
		for began := used(); used()-began < 300*time.Millisecond; {
			work()
		}
	}
}
