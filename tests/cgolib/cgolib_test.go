//go:build cgo

package cgolib

import (
	"io"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestCallsAndThreadsGetTheWholeStack(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		t.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	var group sync.WaitGroup
	for entry := range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			for _, size := range []uint64{1, stackSize - 1<<20, 4096, stackSize / 2} {
				if used := useStack(entry%2, size); used < size || used > size+64<<10 {
					t.Errorf("entry %d: used %d bytes, want %d", entry%2, used, size)
				}
				runtime.GC()
			}
		}()
	}
	group.Wait()
}

func TestOverflowIsReported(t *testing.T) {
	for entry, name := range []string{inCall: "call", inThread: "thread"} {
		t.Run(name, func(t *testing.T) {
			output, status := foreigntest.InChild(t, func() { useStack(entry, 1<<30) })
			_, report, _ := strings.Cut(output, "fatal error: rustgo: stack overflow in package fixture: ")
			report, _, _ = strings.Cut(report, "\n")
			if status != 2 || !strings.Contains(report, name) || !strings.Contains(report, "24 MiB") {
				t.Errorf("status %d:\n%s", status, output)
			}
		})
	}
}

var nowhere *int

func TestGoStillRecoversItsOwnFaults(t *testing.T) {
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("no runtime error")
		}
	}()
	*nowhere = 1
}
