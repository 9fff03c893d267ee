package libc

import (
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
)

// Over 20 MB, where a stack has 3 MiB.
const levels = 20_000

func TestAStackGrowsOnDemand(t *testing.T) {
	for _, step := range []int{256 << 10, 2 << 20, 64 << 20} {
		var buffer [16]byte
		sum, visits := Grow(levels, step, buffer[:], func() uint64 {
			runtime.GC()
			return 5
		})
		if sum != levels+5 || visits != levels || buffer[15] != 7 {
			t.Errorf("in steps of %d: sum %d, %d visits, buffer %v", step, sum, visits, buffer)
		}
	}
}

func recovered(body func()) (value any) {
	defer func() { value = recover() }()
	body()
	return nil
}

func TestPanicsComeBackFromAGrownStack(t *testing.T) {
	if p, ok := recovered(func() { GrowAndPanic(levels) }).(*rustgo.Panic); !ok || p.Message != "at the bottom" {
		t.Errorf("Rust's panic became %v", p)
	}
	if got := recovered(func() { Grow(levels, 1<<20, nil, func() uint64 { panic("from Go") }) }); got != "from Go" {
		t.Errorf("Go's panic became %v", got)
	}
}

func TestOnlyPanicsThatRustCatchesArePrintedFromAGrownStack(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		recovered(func() { PanicOnNewStacks(false, func() {}) })
		recovered(func() { PanicOnNewStacks(false, func() { panic("from Go") }) })
		PanicOnNewStacks(true, func() {})
	})
	if status != 0 || strings.Count(output, "after the body") != 1 || strings.Contains(output, "from Go") {
		t.Errorf("status %d, and printed:\n%s", status, output)
	}
}
