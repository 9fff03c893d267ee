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
	"github.com/rustgo/rustgo/internal/goruntime"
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
	const tooMuch = 1 << 30
	for name, body := range map[string]func(){
		"call":                func() { useStack(inCall, tooMuch) },
		"thread":              func() { useStack(inThread, tooMuch) },
		"call_in_export":      func() { inExport(func() { useStack(inCall, tooMuch) }, 1) },
		"thread_after_export": func() { inExport(func() { useStack(inCall, 1) }, tooMuch) },
	} {
		t.Run(name, func(t *testing.T) {
			culprit, _, _ := strings.Cut(name, "_")
			output, status := foreigntest.InChild(t, body)
			_, report, _ := strings.Cut(output, "fatal error: rustgo: stack overflow in package fixture: ")
			report, _, _ = strings.Cut(report, "\n")
			if status != 2 || !strings.Contains(report, culprit) || !strings.Contains(report, "24 MiB") {
				t.Errorf("status %d:\n%s", status, output)
			}
		})
	}
}

// Re-entry from a kept callback is found through the caller.
func TestEveryCallNamesItsCaller(t *testing.T) {
	check := func() {
		if got, want := call(currentCaller), goruntime.Goroutine(); got != want {
			t.Errorf("the caller is %#x, want %#x", got, want)
		}
	}
	check()
	if inExport(check, 1) == 0 {
		t.Error("no thread started")
	}
}

func TestFaultInCallShowsItsGoroutine(t *testing.T) {
	output, status := foreigntest.InChild(t, func() { call(fault) })
	if status != 2 || !strings.Contains(output, "cgolib.call(") || strings.Contains(output, "overflow") {
		t.Errorf("status %d:\n%s", status, output)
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
